"""Finds what a script does when it loads, beyond declaring things. What it does to its own variables does not count."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from code_kit.analyzer.extraction.components import scripts_in
from code_kit.analyzer.extraction.header import normalize
from code_kit.analyzer.extraction.sites import Script
from code_kit.analyzer.extraction.surroundings import FUNCTIONS
from code_kit.analyzer.extraction.syntax import parse_script
from code_kit.analyzer.languages import SCRIPT_DIALECTS, STYLESHEETS

_DECLARATIONS = {
    *("lexical_declaration", "variable_declaration", "function_declaration", "generator_function_declaration"),
    *("class_declaration", "abstract_class_declaration", "enum_declaration"),
}
_INERT = {*_DECLARATIONS, *FUNCTIONS, "ambient_declaration", "internal_module", "class"}
_WRAPPERS = ("parenthesized_expression", "as_expression", "non_null_expression")
_REGISTERING_DECORATOR = rb"(?im)^(?:export\s+)?@[\w.]*(?:customElement|register|define)"
_ASSIGNMENTS = ("assignment_expression", "augmented_assignment_expression")


def first_effect(content: bytes, dialect: str, *, with_stylesheets: bool) -> int | None:
    """The line of the first import without names, call, or assignment to something of another file."""
    source = normalize(content)
    # The scripts of other components run when one is shown, and not when it loads.
    scripts = [Script(0, source, dialect)] if dialect in SCRIPT_DIALECTS else []
    scripts += scripts_in(source, dialect) if dialect in ("gts", "gjs") else ()
    for script in scripts:
        root = parse_script(script.code, script.dialect)
        own = {b"module", b"exports", *_declared(root)}
        pending = root.named_children[::-1]
        while pending:
            node = pending.pop()
            if node.type == "import_statement":
                if _is_bare(node, with_stylesheets):
                    return node.start_point.row + 1
            elif node.type in ("call_expression", "new_expression", *_ASSIGNMENTS):
                if _changed_by(node) not in own:
                    return node.start_point.row + 1
            elif node.type in ("export_statement", "class_declaration"):
                if re.search(_REGISTERING_DECORATOR, node.text or b""):
                    return node.start_point.row + 1
            elif node.type not in _INERT:
                condition = node.child_by_field_name("condition") if node.type == "if_statement" else None
                pending += (child for child in reversed(node.named_children) if child != condition)
    return None


def _is_bare(statement: Node, with_stylesheets: bool) -> bool:
    first = statement.named_children[0]
    is_stylesheet = (first.text or b"")[1:-1].decode(errors="replace").partition("?")[0].endswith(STYLESHEETS)
    return first.type == "string" and (with_stylesheets or not is_stylesheet)


def _changed_by(node: Node) -> bytes | None:
    """The variable that an assignment or a method call works on."""
    if node.type in _ASSIGNMENTS:
        return _variable(node.child_by_field_name("left"))
    callee, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
    if not callee or callee.type != "member_expression":
        return None
    if _variable(callee) == b"Object" and arguments and arguments.named_children:
        return _variable(arguments.named_children[0])
    # A method that is given a function, as in `items.forEach(...)`, may do anything.
    runs_function = arguments and any(argument.type in FUNCTIONS for argument in arguments.named_children)
    return None if runs_function else _variable(callee)


def _variable(node: Node | None) -> bytes | None:
    while node and node.type != "identifier":
        node = node.named_children[0] if node.type in _WRAPPERS else node.child_by_field_name("object")
    return node.text if node else None


def _declared(root: Node) -> Iterator[bytes]:
    for statement in root.named_children:
        declaration = statement.child_by_field_name("declaration") or statement
        if declaration.type in _DECLARATIONS:
            for part in (declaration, *declaration.named_children):
                value = part.child_by_field_name("value")
                is_required = value and (value.text or b"").startswith(b"require(")
                if (name := part.child_by_field_name("name")) and not is_required:
                    yield name.text or b""
