"""What a file passes on through `module.exports`, `exports` or `export =`."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from code_kit.analyzer.extraction.sites import Site
from code_kit.analyzer.extraction.surroundings import FUNCTIONS
from code_kit.analyzer.extraction.tokens import text_of

Origin = tuple[str, str]
"""A specifier, and a name of that module or `*` for all of it."""
Assigned = tuple[str, list[Origin]]
"""An exported name, or `*` for the exports as a whole, and where its value may come from. Nowhere, if it is own."""

_EXPORTS = (b"exports", b"module.exports")
_WRAPPED = {"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"}
# What compilers and their helpers put around a module, and what copies one's names.
_INTEROP = rb"(?:\w+\.)?(?:__import(?:Star|Default)|_interopRequire\w+|__toESM|freeze)"
_COPIES = rb"Object\.assign|(?:\w+\.)?(?:__exportStar|__reExport)"
_MAX_DEPTH = 50


class CommonJs:
    def __init__(self, source: bytes, root: Node, sites: list[Site]) -> None:
        self._source = source
        self._root = root
        self._required = {site.end: site.specifier for site in sites if site.kind == "require" and not site.pattern}
        self.variables: dict[str, list[Origin]] = {
            binding.local: [(site.specifier, binding.imported)]
            for site in sites
            if site.kind in ("import", "require") and site.specifier is not None
            for binding in site.bindings
            if binding.local and not binding.type_only
        }
        """The top-level names that stand for an import."""
        for statement in root.named_children:
            declaration = statement.child_by_field_name("declaration") or statement
            for declarator in declaration.named_children:
                if declarator.type == "variable_declarator":
                    self._declare(declarator.children[0], self._origins(declarator.child_by_field_name("value")))

    def assigned(self) -> Iterator[Assigned]:
        for word in re.finditer(rb"export(?:s\b|\s*+=|\s++import\s++([\w$]++))", self._source):
            node = self._root.descendant_for_byte_range(word.start(), word.start() + 1)
            if node and node.type == "export" and word[1]:
                yield text_of(word[1]), self.variables.get(text_of(word[1]), [])
            elif node and node.type == "export" and node.parent:
                yield from self._whole(node.parent.named_children[-1] if node.parent.named_children else None)
            elif node and node.type == "identifier" and node.text in _EXPORTS:
                yield from self._around(node)
            elif node and node.type == "property_identifier" and node.parent and node.parent.text in _EXPORTS:
                yield from self._around(node.parent)

    def _around(self, exports: Node) -> Iterator[Assigned]:
        """What the expression around a mention of the exports does to them."""
        outer = exports.parent
        around = outer and outer.parent
        if not outer or not around:
            return
        if outer.type == "assignment_expression" and outer.children[0] == exports:
            yield from self._whole(outer.child_by_field_name("right"))
        elif around.type == "assignment_expression" and around.children[0] == outer:
            yield _name(outer.named_children[-1]), self._origins(around.child_by_field_name("right"))
        elif outer.type == "arguments":
            others = [node for node in _children(outer) if node != exports]
            if re.fullmatch(_COPIES, around.children[0].text or b""):
                for other in others:
                    yield from self._whole(other)
            elif around.children[0].text == b"Object.defineProperty" and len(others) == 2:
                yield _name(others[0]), self._origins(others[1], getters=True)

    def _whole(self, value: Node | None, depth: int = 0) -> Iterator[Assigned]:
        """The names of a value that becomes the exports, or is copied into them."""
        if not value or depth > _MAX_DEPTH:
            return
        if value.type == "object":
            for item in _children(value):
                if item.type == "spread_element":
                    yield from self._whole(item.named_children[-1], depth + 1)
                else:
                    is_getter = any(child.type == "get" for child in item.children)
                    yield _name(item.child_by_field_name("name") or item), self._origins(item, getters=is_getter)
        elif inner := _alternatives(value):
            for node in inner:
                yield from self._whole(node, depth + 1)
        else:
            yield "*", self._origins(value)

    def _origins(self, node: Node | None, depth: int = 0, *, getters: bool = False) -> list[Origin]:
        """`getters` also takes what a function returns."""
        if not node or depth > _MAX_DEPTH:
            return []
        if node.type in ("identifier", "shorthand_property_identifier"):
            return self.variables.get(_name(node), [])
        if node.type == "call_expression" and (specifier := self._required.get(node.end_byte)):
            return [(specifier, "*")]
        if node.type in ("member_expression", "subscript_expression"):
            return _member(self._origins(node.children[0], depth + 1), node.named_children[-1])
        if node.type == "pair":
            inner = node.named_children[-1:]
        elif getters and node.type in FUNCTIONS:
            inner = node.children_by_field_name("body")
        elif node.type == "object" or (getters and node.type in ("statement_block", "return_statement")):
            inner = _children(node)
        else:
            inner = _alternatives(node)
        return [origin for child in inner for origin in self._origins(child, depth + 1, getters=getters)]

    def _declare(self, pattern: Node, origins: list[Origin]) -> None:
        if origins and pattern.type == "identifier":
            self.variables[_name(pattern)] = origins
        for item in _children(pattern) if origins and pattern.type == "object_pattern" else ():
            key = item.child_by_field_name("key") or item.child_by_field_name("left") or item
            local = item.child_by_field_name("value") or (item.named_children or [item])[0]
            self.variables[_name(local)] = _member(origins, key)


def _alternatives(node: Node) -> list[Node]:
    """The inner expressions whose values the expression has, or is made of."""
    if node.type in _WRAPPED:
        return _children(node)[:1]
    if node.type == "assignment_expression":
        return node.children_by_field_name("right")
    if node.type == "ternary_expression":
        return _children(node)[1:]
    if node.type == "binary_expression" and node.children[1].type in ("||", "??"):
        return _children(node)
    if node.type == "call_expression" and re.fullmatch(_INTEROP + b"|" + _COPIES, node.children[0].text or b""):
        return _children(node.children[-1])
    return []


def _member(origins: list[Origin], key: Node) -> list[Origin]:
    is_named = key.type == "string" or "property_identifier" in key.type
    return [(specifier, _name(key) if name == "*" and is_named else name) for specifier, name in origins]


def _name(node: Node) -> str:
    return text_of(((node.child_by_field_name("key") or node).text or b"").strip(b"'\""))


def _children(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra]
