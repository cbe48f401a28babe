"""A planned change to the files. Planning writes nothing, so an editor can apply the edits itself."""

from collections.abc import Callable, Container, Mapping
from typing import NamedTuple

from code_kit.analyzer.editing.edits import Edit, edit_between, edited
from code_kit.analyzer.editing.endings import Example
from code_kit.analyzer.editing.spans import WrittenImport, written_imports
from code_kit.analyzer.editing.spelling import split_request
from code_kit.analyzer.languages import dialect_of
from code_kit.index.graph import where
from code_kit.index.graph.graph import Graph
from code_kit.index.project import BASELINE_PATH
from code_kit.rules.baseline.file import baseline_bytes, load_baseline
from code_kit.rules.violation import Entry


class FileEdits(NamedTuple):
    old: bytes
    edits: list[Edit]
    """In order. They do not overlap, and their offsets are those of `old`."""

    @property
    def new(self) -> bytes:
        return edited(self.old, self.edits)


Rewrite = dict[str, FileEdits]
"""By the path, from the root, that each file has before the change."""


def read_imports(graph: Graph, path: str, without: Container[str] = ()) -> tuple[bytes, list[WrittenImport]]:
    """A file's content and its imports. Neither, if it cannot be read."""
    try:
        content = graph.snapshot.content(path) or b""
        return content, written_imports(content, dialect_of(path), without)
    except OSError:
        return b"", []


def examples_in(graph: Graph, path: str) -> list[Example]:
    """How a file spells its imports of other files."""
    imports = graph.imports([path], where.OF_A_FILE, where.AS_WRITTEN)
    return [
        Example(split_request(found.specifier)[1], graph.project.from_top(found.target or ""))
        for found in imports
        if found.kind != "glob"
    ]


def is_checked_out(graph: Graph, path: str) -> bool:
    """False for a file that a sparse checkout leaves out."""
    return graph.project.from_top(path) not in (graph.listing.only_in_git or ())


def contents(rewrite: Rewrite, path_of: Callable[[str], str]) -> Mapping[str, bytes]:
    return {path_of(path): file.new for path, file in rewrite.items()}


def baseline_rewrite(graph: Graph, change: Callable[[list[Entry]], list[Entry]]) -> Rewrite:
    """The edit of the baseline on disk, if its entries change."""
    baseline = load_baseline(graph.project)
    entries = baseline.entries(graph) if baseline else []
    if not baseline or set(changed := change(entries)) == set(entries):
        return {}
    with open(graph.project.absolute(BASELINE_PATH), "rb") as file:
        old = file.read()
    new = baseline_bytes(changed, baseline.other_keys)
    return {BASELINE_PATH: FileEdits(old, [edit_between(old, new.replace(b"\n", b"\r\n") if b"\r\n" in old else new)])}
