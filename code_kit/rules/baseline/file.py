"""The baseline file: the violations that are excused."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

from code_kit.batches import batches
from code_kit.documents import field, parse_json, strings
from code_kit.errors import UserError
from code_kit.files import read_user_file, write_user_file
from code_kit.index.graph.graph import Graph
from code_kit.index.memo import remembered
from code_kit.index.project import BASELINE_PATH, Project
from code_kit.rules.kinds.registry import kind_named, kind_names
from code_kit.rules.known import NONE_KNOWN, KnownEntries
from code_kit.rules.violation import Entry

_OWN_KEYS = ("version", "violations", "layers", "recordedAt")
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class BaselineError(UserError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"{BASELINE_PATH} cannot be used: {cause}. Mend it, or restore it from git.")


class Baseline(NamedTuple):
    listed: KnownEntries
    sentences: list[tuple[str, str, str]]
    """Rule, file and specifier of each problem in a file from code-kit 0.3.4, which did not record targets."""
    other_keys: dict[str, Any]

    def entries(self, graph: Graph) -> list[Entry]:
        return self.known(graph).listed()

    def known(self, graph: Graph) -> KnownEntries:
        entries = []
        for rule, source, specifier in self.sentences:
            resolver = graph.resolver
            target = resolver.resolve(resolver.importer(graph.project.from_top(source)), specifier, "import")
            path = graph.project.from_root(target.path) if target.path and rule == "layer" else ""
            entries.append(Entry(rule, source, path, "" if path else target.package or specifier, "", False))
        return KnownEntries.of(entries) if entries else self.listed


NO_BASELINE = Baseline(NONE_KNOWN, [], {})


def load_baseline(project: Project) -> Baseline | None:
    try:
        data = read_user_file(project.absolute(BASELINE_PATH), "it")
    except UserError as error:
        raise BaselineError(str(error).rstrip(".")) from None
    return None if data is None else parse_baseline(project, data)


def usable_entries(graph: Graph) -> KnownEntries:
    """The entries of the baseline on disk. For a hook, one that cannot be read excuses nothing."""
    try:
        return (load_baseline(graph.project) or NO_BASELINE).known(graph)
    except BaselineError:
        return NONE_KNOWN


def parse_baseline(project: Project, data: bytes) -> Baseline:
    listed, sentences, other_keys = remembered(project, _baseline_fields, data)
    return Baseline(KnownEntries(*listed), sentences, other_keys)


def _baseline_fields(data: bytes) -> tuple[Any, ...]:
    try:
        document = parse_json(data)
    except ValueError as error:
        raise BaselineError("it has a merge conflict" if b"\n=======" in data else str(error)) from None
    others = (
        {key: value for key, value in document.items() if key not in _OWN_KEYS} if isinstance(document, dict) else {}
    )
    if isinstance(document, dict) and "version" not in document and isinstance(document.get("layers"), dict):
        problems = document["layers"].items()
        return ({}, []), [_read_sentence(path, text) for path, texts in problems for text in strings(texts)], others
    if not isinstance(document, dict) or not isinstance(document.get("violations"), list):
        raise BaselineError('it has no list of "violations"')
    if document.get("version") != 1:
        raise BaselineError(f"its version is {json.dumps(document.get('version'))}, and this code-kit reads version 1")
    return tuple(KnownEntries.of(map(_read_entry, document["violations"], count()))), [], others


def write_baseline(project: Project, entries: list[Entry], other_keys: dict[str, Any]) -> None:
    write_user_file(project.absolute(BASELINE_PATH), BASELINE_PATH, baseline_bytes(entries, other_keys))


def baseline_bytes(entries: list[Entry], other_keys: dict[str, Any]) -> bytes:
    ordered = sorted(set(entries), key=lambda entry: (entry.source, entry))
    return "".join(json_by_line({"version": 1, "violations": list(map(entry_json, ordered)), **other_keys})).encode()


def entry_json(entry: Entry) -> dict[str, Any]:
    target = {"to": entry.target} if entry.target else {"package": entry.package} if entry.package else {}
    name = {kind_named(entry.rule).entry_key: entry.name} if entry.name else {}
    return {"rule": entry.rule, "from": entry.source, **target, **name, "typeOnly": entry.type_only}


class Encoded(str):
    """An item of a top-level list that is JSON already."""


def encode(value: object) -> str:
    return value if isinstance(value, Encoded) else _encode(value)


def json_by_line(document: dict[str, Any]) -> Iterator[str]:
    """JSON with one line for each item of a top-level list, which diffs, merges and greps well. It comes in pieces."""
    yield "{\n"
    for position, (key, value) in enumerate(document.items()):
        yield (",\n" if position else "") + f"  {encode(key)}: "
        if isinstance(value, list) and value:
            for number, items in enumerate(batches(value)):
                yield (",\n    " if number else "[\n    ") + ",\n    ".join(map(encode, items))
            yield "\n  ]"
        else:
            yield encode(value)
    yield "\n}\n"


def _read_entry(item: Any, position: int) -> Entry:
    rule, source, target, package = (field(item, key, str) for key in ("rule", "from", "to", "package"))
    if rule not in kind_names():
        raise BaselineError(f"$.violations[{position}].rule is not one of {', '.join(kind_names())}")
    kind = kind_named(rule)
    if not source or bool(target) + bool(package) != kind.has_targets:
        how_many = "one" if kind.has_targets else "none"
        raise BaselineError(f'$.violations[{position}] needs "from", and {how_many} of "to" and "package"')
    return Entry(rule, source, target, package, field(item, kind.entry_key, str), item.get("typeOnly") is True)


def _read_sentence(path: str, text: str) -> tuple[str, str, str]:
    rest = text.removeprefix(path)
    if found := re.fullmatch(r" \(.+?\) imports (.+) \(.+?\); .+ may depend on .+", rest):
        return "layer", path, found[1]
    if found := re.fullmatch(r" \(.+?\) may not import the package (.+)\.", rest):
        return "package", path, found[1]
    raise BaselineError(f"this is no problem that code-kit 0.3.4 records: {text[:200]!r}")
