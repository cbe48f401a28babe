"""The problems of a config, each on the value that it is about."""

import json
import re
from collections.abc import Iterator

from lsprotocol import types
from tree_sitter import Node

from code_kit.analyzer.grammars import parse
from code_kit.cli.lsp.documents import Document
from code_kit.cli.lsp.findings import SOURCE
from code_kit.rules.config.validation import validate


def config_diagnostics(document: Document) -> list[types.Diagnostic]:
    parsed, problems = validate(document.content)
    spans = {}
    if problems and parsed is not None:
        # JSON with comments is an expression in TypeScript. The spans are one byte off, for the bracket.
        statement = parse(b"(%b\n)" % document.content, "typescript").children[0]
        spans = {path: span for value in _values(statement.children[0]) for path, span in _spans(value, "$", value)}
    diagnostics = []
    for problem in problems:
        if path := max((path for path in spans if problem.startswith(f"{path}: ")), key=len, default=""):
            where = document.range_of(spans[path][0] - 1, spans[path][1] - 1)
        else:
            line = re.match(r"not valid JSON at line (\d+)", problem)
            where = document.range_of_line(int(line[1]) if line else 1)
        message = problem.removeprefix(f"{path}: ")
        diagnostics.append(types.Diagnostic(where, message, types.DiagnosticSeverity.Error, "config", source=SOURCE))
    return diagnostics


def _spans(value: Node, path: str, shown: Node) -> Iterator[tuple[str, tuple[int, int]]]:
    """Each JSON path, with its key. Where there is none, with the value or its opening bracket."""
    yield path, (shown.children[0] if shown.type in ("object", "array") else shown).byte_range
    for index, inner in enumerate(_values(value) if value.type in ("object", "array") else ()):
        if inner.type == "pair":
            key, *_, held = _values(inner)
            yield from _spans(held, f"{path}.{json.loads(key.text or b'')}", key)
        else:
            yield from _spans(inner, f"{path}[{index}]", inner)


def _values(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]
