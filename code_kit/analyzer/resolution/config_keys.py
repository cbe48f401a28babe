"""Finds the keys that matter in a tool's config, wherever they stand: configs nest them in functions and calls."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from tree_sitter import Node

from code_kit.analyzer.grammars import parse
from code_kit.analyzer.resolution.literals import Evaluator, parts, text


def read_keys(request: bytes) -> list[tuple[str, str, Any]]:
    """Takes the keys with `|` between them, a line break and the source, as one value that can be remembered.

    Gives each occurrence as the key of the object around it (or ""), the key, and its value.
    """
    keys, _, source = request.partition(b"\n")
    root = _parsed(source)
    evaluator = Evaluator()
    found = []
    for match in re.finditer(rb"\b(?:%b)\b" % keys, source):
        node = root.descendant_for_byte_range(*match.span())
        if node and node.type == "string_fragment":
            node = node.parent
        key = match[0].decode()
        if node and text(node).strip("'\"") == key:
            found += [(holder, key, value) for holder, value in _values(node, evaluator)]
    if root.has_error and not found:  # The error may have swallowed them.
        return [("", key.decode(), None) for key in keys.split(b"|") if key in source]
    return found


@lru_cache(maxsize=4)
def _parsed(source: bytes) -> Node:
    """Several tools read the same config."""
    return parse(source, "typescript")


def _values(key: Node, evaluator: Evaluator) -> Iterator[tuple[str, Any]]:
    around = key.parent
    if around is None:
        return
    if around.is_error:
        yield "", None
    elif key.type == "shorthand_property_identifier":
        yield _holder(around), evaluator.value(key, {})
    elif around.type == "pair" and around.child_by_field_name("key") == key and around.parent:
        yield _holder(around.parent), evaluator.value(around.child_by_field_name("value"), {})
    elif around.type == "member_expression" and around.child_by_field_name("property") == key:
        holder = text(around.child_by_field_name("object")).rpartition(".")[2].rstrip("?!")
        for value in _assigned(around, evaluator):
            yield holder, value


def _holder(holding: Node) -> str:
    pair = holding.parent
    return text(pair.child_by_field_name("key")).strip("'\"") if pair and pair.type == "pair" else ""


def _assigned(member: Node, evaluator: Evaluator) -> Iterator[Any]:
    """What is put into `a.alias`: by `= {}`, `.name =`, `["name"] =`, `Object.assign`, `.push()` or `.set().set()`."""
    around = member.parent
    while around and around.parent:
        outer = around.parent
        name = around.child_by_field_name("property") or around.child_by_field_name("index")
        if around.type == "assignment_expression" and around.child_by_field_name("left") == member:
            yield evaluator.value(around.child_by_field_name("right"), {})
        elif around.type == "arguments" and text(outer).startswith("Object.assign") and parts(around)[0] == member:
            yield evaluator.value(outer, {})
        elif name and outer.type == "assignment_expression" and outer.child_by_field_name("left") == around:
            yield [{"find": evaluator.value(name, {}), "replacement": _part(outer, "right", evaluator)}]
        elif text(name) in ("push", "unshift") and outer.type == "call_expression":
            yield _part(outer, "arguments", evaluator)
        elif text(name) == "set" and outer.type == "call_expression":
            yield [dict(zip(("find", "replacement"), _part(outer, "arguments", evaluator) or (), strict=False))]
            around = outer.parent
            continue
        return


def _part(node: Node, name: str, evaluator: Evaluator) -> Any:
    return evaluator.value(node.child_by_field_name(name), {})
