"""Puts a variable into a shell script, quoted as each place needs it."""

import shlex

from tree_sitter import Node

from code_kit.analyzer.grammars import parse
from code_kit.analyzer.shell.commands import commands_in, value_of

_MARK = "__code_kit_placeholder__"


def with_variable(script: str, placeholder: str, variable: str) -> str:
    """The variable's value ends up as literal text: bare, within either kind of quotes, and in a nested `sh -c`."""
    marked = script.replace(placeholder, _MARK).strip()
    return _rewritten(parse(marked.encode(), "bash"), f"${{{variable}}}", is_quoted=False)


def _rewritten(node: Node, reference: str, *, is_quoted: bool) -> str:
    source = node.text or b""
    text = source.decode()
    if _MARK not in text:
        return text
    if _is_script(node):
        return shlex.quote(_rewritten(parse(value_of(node).strip().encode(), "bash"), reference, is_quoted=False))
    if node.type in ("raw_string", "ansi_c_string"):
        opening = text[: text.index("'") + 1]
        return text.replace(_MARK, f'\'"{reference}"{opening}')
    is_quoted = node.type in ("string", "heredoc_body") or (is_quoted and node.type != "command_substitution")
    replacement = reference if is_quoted else f'"{reference}"'
    pieces, position = [], 0
    for child in node.children:
        between = source[position : child.start_byte - node.start_byte].decode()
        pieces += [between.replace(_MARK, replacement), _rewritten(child, reference, is_quoted=is_quoted)]
        position = child.end_byte - node.start_byte
    return "".join(pieces) + source[position:].decode().replace(_MARK, replacement)


def _is_script(node: Node) -> bool:
    """Whether the node is an argument that a shell reads again."""
    if not node.parent or node.parent.type != "command" or node.type == "command_name":
        return False
    before = (node.parent.text or b"")[: node.start_byte - node.parent.start_byte].decode()
    return any(command.program == _MARK for command in commands_in(f"{before} {_MARK}", ""))
