"""Cuts the here-documents out of a shell script. The grammar mis-cuts some valid ones, so it only confirms them."""

import re

from tree_sitter import Node

from code_kit.analyzer.grammars import parse

PLACEHOLDER = "code-kit-heredoc-"
_OPERATOR = re.compile(rb"""(?<!<)<<(?!<)(-?)[ \t]*+((?:'[^'\n]*+'|"[^"\n]*+"|\\.|[^\s;&|<>()'"\\])+)|\n""")
_MAX_LOOKALIKES = 50


def parse_with_heredocs(script: bytes) -> tuple[Node, list[bytes]]:
    """The syntax tree, in which each `<<EOF` has become `<` and PLACEHOLDER with a number, and the bodies by number."""
    if b"<<" not in script:
        return parse(script, "bash"), []
    lookalikes: set[int] = set()
    while True:
        cut, bodies, offsets = _cut(script, lookalikes)
        root = parse(cut, "bash")
        # The first `<<` that is no redirection, as in a string or a shift, puts all the later cuts in doubt.
        wrong = next((original for original, offset in offsets if not _is_redirection(root, offset)), None)
        if wrong is None or len(lookalikes) == _MAX_LOOKALIKES:
            return root, bodies
        lookalikes.add(wrong)


def _cut(script: bytes, lookalikes: set[int]) -> tuple[bytes, list[bytes], list[tuple[int, int]]]:
    """Also gives where each operator was, and where it is now."""
    cut = bytearray()
    bodies: list[bytes] = []
    offsets = []
    waiting: list[re.Match[bytes]] = []
    position = 0
    while match := _OPERATOR.search(script, position):
        cut += script[position : match.start()]
        position = match.end()
        if match[0] != b"\n" and match.start() not in lookalikes:
            offsets.append((match.start(), len(cut)))
            cut += b"< %b%d " % (PLACEHOLDER.encode(), len(bodies) + len(waiting))
            waiting.append(match)
            continue
        cut += match[0]
        while waiting and match[0] == b"\n" and not cut.endswith(b"\\\n"):
            body, position = _body(script, position, waiting.pop(0))
            bodies.append(body)
    return bytes(cut) + script[position:], bodies + [b""] * len(waiting), offsets


def _body(script: bytes, start: int, operator: re.Match[bytes]) -> tuple[bytes, int]:
    strips_tabs, word = operator.groups()
    delimiter = re.sub(rb"""['"\\]""", b"", word)
    indent = b"\t*" if strips_tabs else b""
    closer = re.compile(b"^%b%b\r?(?:\n|\\Z)" % (indent, re.escape(delimiter)), re.MULTILINE).search(script, start)
    body = script[start : closer.start() if closer else len(script)]
    if strips_tabs:
        body = re.sub(rb"(?m)^\t+", b"", body)
    if word == delimiter:  # Unless the delimiter is quoted, backslashes work as in double quotes.
        body = re.sub(rb"\\(?:\n|([$`\\]))", rb"\1", body)
    return body, closer.end() if closer else len(script)


def _is_redirection(root: Node, offset: int) -> bool:
    node = root.descendant_for_byte_range(offset, offset + 1)
    return bool(node and node.type == "<" and node.parent and node.parent.type in ("file_redirect", "ERROR"))
