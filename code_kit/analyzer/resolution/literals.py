"""Works out the value of an expression in a tool's config without running it.

A value is a string, a dict, a list, False for a boolean or null, `(source,)` for a regular expression, or None where it
cannot be told. A dict with entries that cannot be told has the key None. A path starts with CONFIG_FOLDER or
ROOT_FOLDER.
"""

import re
from typing import Any

from tree_sitter import Node

from code_kit.analyzer.resolution.aliases import CONFIG_FOLDER, ROOT_FOLDER

_MAX_STEPS = 20_000
_MAX_DEPTH = 40
_WRAPPERS = {
    *("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"),
    *("spread_element", "computed_property_name", "template_substitution"),
}
_FUNCTIONS = {"arrow_function", "function_expression", "function_declaration"}
_SAME_VALUE = {"fileURLToPath", "normalize", "normalizePath", "slash", "realpathSync", "freeze", "String"}
_CONSTANTS = {
    "__dirname": CONFIG_FOLDER,
    "import.meta.dirname": CONFIG_FOLDER,
    "__filename": CONFIG_FOLDER + "/config",
    "import.meta.filename": CONFIG_FOLDER + "/config",
    "import.meta.url": CONFIG_FOLDER + "/config",
    "process.cwd()": ROOT_FOLDER,
    "path.sep": "/",
}
_Arguments = dict[str, Any]


class Evaluator:
    def __init__(self) -> None:
        self._steps = 0
        self._depth = 0

    def value(self, node: Node | None, arguments: _Arguments) -> Any:
        """`arguments` are those of the config's own function that is being called, by name."""
        self._steps += 1
        if node is None or node.has_error or self._steps > _MAX_STEPS or self._depth > _MAX_DEPTH:
            return None
        self._depth += 1
        value = _CONSTANTS.get(text(node)) or self._value(node, arguments)
        self._depth -= 1
        return value

    def _value(self, node: Node, arguments: _Arguments) -> Any:
        def part(name: str) -> Any:
            return self.value(node.child_by_field_name(name), arguments)

        match node.type:
            case "string_fragment" | "property_identifier":
                return text(node)
            case "escape_sequence":
                return text(node)[1:]
            case "string" | "template_string":
                return _concatenated([self.value(child, arguments) for child in parts(node)])
            case "regex":
                return (text(node.child_by_field_name("pattern")),)
            case "false" | "true" | "null" | "undefined":
                return False
            case "identifier" | "shorthand_property_identifier":
                name = text(node)
                return arguments[name] if name in arguments else self.value(_definition(node, name), arguments)
            case "array" | "arguments":
                return self._list(node, arguments)
            case "object":
                return _merged([self._entries(child, arguments) for child in parts(node)])
            case "pair":
                key = part("key")
                return {key if isinstance(key, str) else None: part("value")}
            case "ternary_expression":
                return _either(part("consequence"), part("alternative"))
            case "binary_expression":
                operator = text(node.child_by_field_name("operator"))
                if operator == "+":
                    return _concatenated([part("left"), part("right")])
                return part("right") if operator == "&&" else part("left") or part("right")
            case "member_expression":
                return _member(part("object"), part("property"))
            case "call_expression" | "new_expression":
                return self._call(node, part("arguments"), arguments)
        return self.value(next(iter(parts(node)), None), arguments) if node.type in _WRAPPERS else None

    def _entries(self, node: Node, arguments: _Arguments) -> Any:
        value = self.value(node, arguments)
        return {text(node): value} if node.type == "shorthand_property_identifier" else value

    def _list(self, node: Node, arguments: _Arguments) -> list[Any]:
        items = []
        for child in parts(node):
            value = self.value(child, arguments)
            items += value if child.type == "spread_element" and isinstance(value, list) else [value]
        return items

    def _call(self, node: Node, values: Any, arguments: _Arguments) -> Any:
        callee = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        if callee is None or not isinstance(values, list):
            return None
        name = text(callee)
        function = _definition(node, name)
        if function and function.type in _FUNCTIONS:
            return self.value(_returned(function), _bound(function, values))
        if name.endswith((".toString", ".filter")):
            return self.value(callee.child_by_field_name("object"), arguments)
        return _library_call(name, values)


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def _library_call(callee: str, values: list[Any]) -> Any:
    name = callee.rpartition(".")[2]
    if callee == "Object.assign":
        return _merged(values)
    if values and (name in _SAME_VALUE or callee in ("require.resolve", "import.meta.resolve")):
        is_relative = name == "resolve" and isinstance(values[0], str) and values[0].startswith(".")
        return f"{CONFIG_FOLDER}/{values[0]}" if is_relative else values[0]
    if not all(isinstance(value, str) for value in values):
        return None
    match name, values:
        case "resolve", _:
            start = max((at for at, value in enumerate(values) if value.startswith(("<", "/"))), default=None)
            return "/".join([ROOT_FOLDER, *values] if start is None else values[start:]).rstrip("/")
        case "join", _:
            return "/".join(values)
        case "dirname", [path]:
            return path + "/.."
        case "URL", [path, base]:
            return f"{base}/../{path}"
        case "RegExp", [source, *_]:
            return (source,)
    return None


def _member(holder: Any, key: Any) -> Any:
    if isinstance(holder, dict):
        return holder.get(key)
    if isinstance(holder, str) and key in ("pathname", "href"):
        return holder
    # As in `...config.resolve.alias`: those aliases are read where they are written.
    return {} if key in ("alias", "moduleNameMapper") else None


def _concatenated(values: list[Any]) -> str | None:
    is_text = all(isinstance(value, str) for value in values)
    return "".join(values) if is_text and sum(map(len, values)) < 4096 else None


def _merged(values: list[Any]) -> dict[Any, Any]:
    merged: dict[Any, Any] = {}
    for value in values:
        if isinstance(value, dict):
            merged |= value
        elif value is None:
            merged[None] = None
    return merged


def _either(first: Any, second: Any) -> Any:
    """Both branches of a condition, since either may be the one that is built."""
    if isinstance(first, dict) or isinstance(second, dict):
        return _merged([second, first])
    return [item for value in (first, second) for item in (value if isinstance(value, list) else [value])]


def _definition(use: Node, name: str) -> Node | None:
    """The value or function that the nearest declaration gives the name. None for a parameter or an import."""
    scope = use.parent
    while scope:
        if scope.type in _FUNCTIONS and name in re.findall(r"[\w$]+", text(_parameters(scope))):
            return None
        for statement in scope.named_children if scope.type in ("program", "statement_block") else ():
            declaration = statement.child_by_field_name("declaration") or statement
            for declared in (declaration, *declaration.named_children):
                is_declaration = declared.type in ("function_declaration", "variable_declarator")
                if is_declaration and text(declared.child_by_field_name("name")) == name:
                    return declared if declared.type in _FUNCTIONS else declared.child_by_field_name("value")
        scope = scope.parent
    return None


def _parameters(function: Node) -> Node | None:
    return function.child_by_field_name("parameters") or function.child_by_field_name("parameter")


def _bound(function: Node, values: list[Any]) -> _Arguments:
    listed = _parameters(function)
    patterns = [it.child_by_field_name("pattern") for it in parts(listed)] or [listed] if listed else []
    bound = {}
    for position, name in enumerate(map(text, patterns)):
        rest = values[position:]
        bound[name.removeprefix("...")] = rest if name.startswith("...") else next(iter(rest), None)
    return bound


def _returned(function: Node) -> Node | None:
    """The expression that a function gives back, if it does nothing else but declare names."""
    body = function.child_by_field_name("body")
    if body is None or body.type != "statement_block":
        return body
    statements = [statement for statement in parts(body) if statement.type != "lexical_declaration"]
    is_plain = len(statements) == 1 and statements[0].type == "return_statement"
    return next(iter(parts(statements[0])), None) if is_plain else None
