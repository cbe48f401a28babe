"""The edits that keep the imports of one file at their targets through a move."""

import re
from collections.abc import Collection, Iterator
from functools import cache, partial
from posixpath import splitext

from code_kit.analyzer.editing.edits import Edit
from code_kit.analyzer.editing.endings import Example
from code_kit.analyzer.editing.spans import JSX_SOURCE, WrittenImport
from code_kit.analyzer.editing.spelling import Speller, is_relative, relative, split_request
from code_kit.analyzer.languages import DECLARATIONS
from code_kit.analyzer.resolution.packages import split_name
from code_kit.analyzer.resolution.resolver import Target
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.notes import Note
from code_kit.paths import basename, below, join, parent
from code_kit.rules.rewriting.relocation import Relocation
from code_kit.rules.rewriting.rewrite import FileEdits, Rewrite, examples_in, is_checked_out, read_imports

_WILD = r"[*?\[{(]"


class Respeller:
    def __init__(self, before: Graph, after: Graph, relocate: Relocation) -> None:
        """`after` has the files at their new paths, unedited. `relocate` takes paths from the top."""
        self._before, self._after, self._relocate = before, after, relocate
        self._speller, self._old_speller = Speller(after.resolver), Speller(before.resolver)
        self.notes: list[Note] = []
        """On what was rewritten, but needs a look."""

    def rewrite(self, imports: list[Import], doubtful: Collection[Import], also_read: Collection[str]) -> Rewrite:
        """Of the `imports`, only the `doubtful` ones are looked at. So is all in their files that the graph lacks."""
        self.notes.clear()
        needed = {(found.source, found.specifier) for found in doubtful}
        intact: dict[str, set[str]] = {path: set() for path in (*also_read, *(source for source, _ in needed))}
        for found in imports:
            if found.source in intact and (found.source, found.specifier) not in needed:
                intact[found.source].add(found.specifier)
        files = {path: self._edits(path, intact[path]) for path in sorted(intact) if is_checked_out(self._before, path)}
        return {path: file for path, file in files.items() if file.edits}

    def _edits(self, path: str, intact: Collection[str]) -> FileEdits:
        content, imports = read_imports(self._before, path, intact)
        source = self._before.project.from_top(path)
        edits: list[Edit] = []
        for written in imports:
            if written.span and written.pattern:
                edits += self._of_pattern(source, content, written)
            elif written.span:
                loaders, request, query = split_request(written.specifier)
                if (new := self._request(source, request, written)) not in (None, request):
                    edits.append(written.respelled(content, f"{loaders}{new}{query}"))
        return FileEdits(content, sorted(edits))

    def _request(self, source: str, request: str, written: WrittenImport) -> str | None:
        kind, type_only = written.kind, written.type_only or source.endswith(DECLARATIONS)
        if kind == JSX_SOURCE:
            return self._rebased(source, request, kind, Target("folder"))
        new_source = self._relocate(source)
        old = self._before.resolver.resolve(self._before.resolver.importer(source), request, kind, type_only)
        resolve = partial(self._after.resolver.resolve, self._after.resolver.importer(new_source))
        rebased = self._rebased(source, request, kind, old)
        if old.state != "file" or not old.path:
            # What is not in the graph, such as a generated file or a folder, is still where the specifier says.
            return rebased or self._with_moved_folder(source, request)
        target = self._relocate(old.path)
        # With another extension the file may still be found here, but not by the compiler.
        is_retyped = splitext(old.path)[1] != splitext(target)[1] and _stem(request) == _stem(old.path)
        crosses = self._speller.package_of(new_source) is not self._speller.package_of(target)
        crossed = self._old_speller.package_of(source) is not self._old_speller.package_of(old.path)
        candidates = [request, rebased] if crossed or not crosses else [request]
        if old.path.startswith(join(parent(source), request)):
            candidates.reverse()  # It names the path itself, and a specifier that leads nowhere is slow to resolve.
        for candidate in () if is_retyped else filter(None, candidates):
            if resolve(candidate, kind, type_only)[:2] == ("file", target):
                return candidate
        neighbours = cache(partial(examples_in, self._before, self._before.project.from_root(source)))
        spellings = self._speller.spellings(new_source, target, Example(request, old.path), neighbours, kind, type_only)
        package = self._speller.package_of(target)
        if crosses and package and package.name == old.package:
            # The package's entry has moved or is no longer exported. That is for its manifest to mend.
            by_name = [it for it in spellings if split_name(it.lstrip("~"))[0] == package.name]
            return min(
                by_name, key=lambda it: not self._speller.is_exported(new_source, target, it, kind), default=None
            )
        new = next(spellings, None)
        if new and crosses and is_relative(new) and not (crossed and rebased):
            self._note(source, written, f"{new} now reaches into another package by a relative path.")
        return new

    def _rebased(self, source: str, request: str, kind: str, old: Target) -> str | None:
        """For a relative specifier: the same path, seen from the importer's new folder."""
        path = join(parent(source), request.replace("\\", "/"))
        is_beside = kind in ("url", "reference") and (old.state == "folder" or (old.path or "").startswith(path))
        if not is_relative(request) and not (is_beside and not request.startswith("/")):
            return None
        folder, new_path = parent(self._relocate(source)), self._relocate(path)
        is_same = join(folder, request.replace("\\", "/")) == new_path
        return request if is_same else relative(folder, new_path, request)

    def _with_moved_folder(self, source: str, request: str) -> str | None:
        """For a path behind an alias, which need not be a file."""
        importer = self._before.resolver.importer(source)
        name, slash, rest = request.partition("/")
        if not slash or (folder := self._old_speller.folder_of(importer, name + "/")) is None:
            return None
        path = self._relocate(join(folder, rest))
        importer = self._after.resolver.importer(self._relocate(source))
        for prefix in [name + "/", *self._speller.aliases(importer)]:
            folder = self._speller.folder_of(importer, prefix) if prefix.endswith("/") else None
            if folder is not None and (below_alias := below(path + "/", folder)) is not None:
                return request if prefix + below_alias == request.rstrip("/") + "/" else (prefix + below_alias)[:-1]
        return relative(importer.folder, path)

    def _of_pattern(self, source: str, content: bytes, written: WrittenImport) -> Iterator[Edit]:
        """Only the fixed folder at the start of a pattern is rewritten."""
        assert written.span
        form, first = written.pattern[:2]
        text = first if form == "template" else written.specifier
        loaders, mark, text = (
            text.rpartition("!") if form != "glob" else ("", text[: text[:1] == "!"], text.lstrip("!"))
        )
        fixed = re.split(_WILD, text)[0] if form == "glob" else text.partition("?")[0]
        is_whole = form == "context" or (form == "glob" and fixed == text)
        folder = fixed if is_whole else fixed[: fixed.rfind("/") + 1]
        if not folder or (form == "glob" and first):  # With a `base`, the globs do not start at the importer.
            return
        new = self._rebased(source, folder, "glob", Target("folder")) or self._with_moved_folder(source, folder)
        new = new and (new.rstrip("/") + "/" if folder.endswith("/") else new)
        start = written.span[0] + len((loaders + mark).encode())
        if new and new != folder and content.startswith(folder.encode(), start):
            yield Edit(start, start + len(folder.encode()), written.escaped(content, new))
            if form == "glob" and not mark:
                self._note(source, written, f"the keys that this glob gives now start with {new}, not {folder}.")

    def _note(self, source: str, written: WrittenImport, message: str) -> None:
        self.notes.append(Note(self._before.project.from_root(self._relocate(source)), written.line, "check", message))


def _stem(path: str) -> str:
    return basename(path).partition(".")[0]
