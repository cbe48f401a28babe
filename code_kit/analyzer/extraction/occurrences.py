"""Says what one occurrence of a name is, from its path: its own node, and then each node around that."""

from enum import IntEnum
from itertools import pairwise

from tree_sitter import Node

from code_kit.analyzer.extraction.surroundings import FUNCTIONS


class Use(IntEnum):
    NONE = 0
    TYPE = 1
    METADATA = 2
    """A type that `emitDecoratorMetadata` turns into a value."""
    VALUE = 3


_NAMES = {"identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern", "undefined"}
_QUALIFIED = {"member_expression", "nested_identifier", "instantiation_expression", "subscript_expression"}
_SIGNATURES = {
    *("function_type", "constructor_type", "call_signature", "construct_signature", "method_signature"),
    *("abstract_method_signature", "function_signature", "index_signature", "tuple_type"),
}
_IN_TYPES = {"type_query", "nested_type_identifier", "type_predicate", "asserts"}
_PATTERNS = {"object_pattern", "array_pattern", "rest_pattern"}
# The field of each node that declares a name, or passes a pattern on.
_DECLARING_FIELD = {
    **dict.fromkeys(("variable_declarator", "function_declaration", "function_expression"), "name"),
    **dict.fromkeys(("required_parameter", "optional_parameter"), "pattern"),
    **dict.fromkeys(("arrow_function", "catch_clause"), "parameter"),
    **dict.fromkeys(("assignment_pattern", "object_assignment_pattern", "for_in_statement"), "left"),
    "pair_pattern": "value",
}
_SCOPES = {"statement_block", "for_statement", "for_in_statement", "catch_clause", "switch_body", "program"}
_SERIALIZED = {"nested_type_identifier", "nested_identifier", "member_expression", "generic_type", "parenthesized_type"}
_UNIONS = {"union_type", "intersection_type"}
_EMPTY_TYPES = (b"null", b"undefined", b"never")


def use_of(path: list[Node]) -> Use:
    node = path[0]
    if node.type == "comment":
        return Use.NONE
    types = [outer.type for outer in path]
    if "import_statement" in types[1:5] and "ERROR" not in types:
        return Use.NONE
    # Where the parser lost its way, a value may have been taken for a type, a property or text.
    if "ERROR" in types or path[:2][-1].has_error:
        return Use.VALUE
    if (node.type != "type_identifier" and node.type not in _NAMES) or types[1] == "namespace_export":
        return Use.NONE
    if node.type != "type_identifier" and not _is_in_type(path, types):
        return Use.VALUE
    return Use.METADATA if _is_in_metadata(path) else Use.TYPE


def declared_scope(path: list[Node]) -> Node | None:
    """Where the occurrence declares a name of its own, the node in which that name hides the import."""
    for depth, (inner, outer) in enumerate(pairwise(path), 1):
        if outer.type in _PATTERNS:
            continue
        if outer.type not in _DECLARING_FIELD or outer.child_by_field_name(_DECLARING_FIELD[outer.type]) != inner:
            return None
        if outer.type == "for_in_statement" and not outer.child_by_field_name("kind"):
            return None
        if not outer.type.endswith("_pattern"):
            around = path[depth + 1 :] if outer.type == "function_declaration" else path[depth:]
            return next((node for node in around if node.type in _SCOPES or node.type in FUNCTIONS), None)
    return None


def _is_in_type(path: list[Node], types: list[str]) -> bool:
    """For a node that the grammar calls a plain identifier."""
    if "ambient_declaration" in types:
        return True
    if types[1] == "export_specifier":
        is_alias = path[1].child_by_field_name("alias") == path[0]
        has_type = any(child.type == "type" for outer in path[1:4:2] for child in outer.children)
        return is_alias or has_type or path[3].child_by_field_name("source") is not None
    outer = next(kind for kind in types[1:] if kind not in _QUALIFIED)
    if outer in _IN_TYPES:
        return True
    # The name of a parameter in a signature, which has no body to use it.
    owners = (kind for kind in types[1:] if not kind.endswith(("_pattern", "_parameter", "formal_parameters")))
    return next(owners) in _SIGNATURES


def _is_in_metadata(path: list[Node]) -> bool:
    """Whether the name is the whole type of something that a decorator describes. Of `A[]`, only `Array` is kept."""
    for depth, (inner, outer) in enumerate(pairwise(path), 1):
        if outer.type == "type_annotation":
            return _is_described(path[depth + 1 :])
        if outer.type in _UNIONS:
            others = (member for member in outer.named_children if member != inner and member.type != "comment")
            if not all(_may_agree(member, inner) for member in others):
                return False
        elif outer.type in ("array_type", "type_arguments"):
            parameter = next((node for node in path[depth:] if node.type == "required_parameter"), None)
            if not parameter or not any(child.type == "rest_pattern" for child in parameter.children):
                return False
        elif outer.type not in _SERIALIZED and outer.type not in ("conditional_type", "readonly_type"):
            return False
    return False


def _may_agree(member: Node, other: Node) -> bool:
    """Whether a union of the two may be described by one class. Otherwise it is described as `Object`."""
    while member.type in _UNIONS or member.type == "parenthesized_type":
        member = member.named_children[-1]
    text = member.text or b""
    return text in _EMPTY_TYPES or text.partition(b"<")[0] in (other.text or b"")


def _is_described(path: list[Node]) -> bool:
    """`path` starts at the property, parameter or method that has the type."""
    member = path[2] if path[0].type.endswith("_parameter") else path[0]
    if member.type == "public_field_definition":
        return _has_decorator(member)
    if member.type != "method_definition":
        return False
    parameters = member.child_by_field_name("parameters")
    if _has_decorator(member) or (parameters and any(map(_has_decorator, parameters.named_children))):
        return True
    body, *around = path[path.index(member) + 1 :][:3]  # The class, and the `export` that may hold its decorators.
    if _name(member) == b"constructor":
        return any(map(_has_decorator, around))
    # A decorator on a getter describes the setter's parameter too.
    is_accessor = any(child.type in ("get", "set") for child in member.children)
    return is_accessor and any(_name(other) == _name(member) and _has_decorator(other) for other in body.children)


def _name(member: Node) -> bytes | None:
    name = member.child_by_field_name("name")
    return name.text if name else None


def _has_decorator(node: Node) -> bool:
    if node.type == "method_definition":  # Those of a method stand before it.
        before = node.prev_named_sibling
        while before and before.type == "comment":
            before = before.prev_named_sibling
        return bool(before and before.type == "decorator")
    return node.type != "program" and any(child.type == "decorator" for child in node.children)
