"""Finds the files that a glob, a webpack context or a template stands for."""

import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase

from code_kit.analyzer.extraction.found import FilePattern
from code_kit.analyzer.languages import DECLARATIONS
from code_kit.analyzer.resolution.member_globs import matches_glob
from code_kit.analyzer.resolution.resolver import Resolver
from code_kit.analyzer.resolution.targets import NO_FILE, Importer, UnknownFilesError
from code_kit.globs import expand
from code_kit.paths import basename, join, parent
from code_kit.patterns import searcher

_WILD = r"[*?\[{|]|[@+!]\("
_COMPILED = {".ts": ".js", ".tsx": ".js", ".mts": ".mjs", ".cts": ".cjs"}


class FilePatterns:
    def __init__(self, resolver: Resolver, importer: Importer, files_below: Callable[[str], Iterable[str]]) -> None:
        self._resolver = resolver
        self._importer = importer
        self._files_below = files_below

    def matches(self, specifier: str, pattern: FilePattern) -> dict[str, str]:
        """Each file, in order, with the specifier that takes it in. Raises UnknownFilesError."""
        form, *parts = pattern
        try:
            if form == "glob":
                found = self._of_globs(*parts)
            else:
                paths = self._of_context(specifier, *parts) if form == "context" else self._of_template(parts)
                found = dict.fromkeys((path for path in paths if not path.endswith(DECLARATIONS)), specifier)
        except ValueError as error:
            raise UnknownFilesError(f"the pattern of this import cannot be read: {error}") from None
        return {self._resolver.finder.real(path): written for path, written in found.items()}

    def _of_globs(self, base: str, *globs: str) -> dict[str, str]:
        found: dict[str, str] = {}
        for glob in (glob for glob in globs if not glob.startswith("!")):
            folder, alternatives = self._split(glob, base)
            self._require(folder, glob)
            for path, rest in self._below(folder, with_hidden=any("/." in "/" + it for it in alternatives)):
                if any(matches_glob(alternative, rest) for alternative in alternatives):
                    found.setdefault(path, glob)
        for glob in (glob[1:] for glob in globs if glob.startswith("!")):
            folder, alternatives = ("", _alternatives(glob)) if glob.startswith("**") else self._split(glob, base)
            prefix = folder and folder + "/"
            removed = [it + below for it in alternatives for below in ("", "/**")]
            for path in [path for path in found if path.startswith(prefix)]:
                if any(matches_glob(it, path[len(prefix) :]) for it in removed):
                    del found[path]
        return found

    def _of_context(self, specifier: str, regex: str, flags: str, depth: str) -> Iterator[str]:
        folder = self._require(self._folder(specifier.rpartition("!")[2].partition("?")[0]), specifier)
        search = searcher(f"(?i:{regex})" if "i" in flags else regex)
        for path, rest in self._below(folder):
            if (depth == "deep" or "/" not in rest) and any(search("./" + name) for name in _spellings(rest)):
                yield path

    def _of_template(self, parts: list[str]) -> list[str]:
        """A computed part may hold folders, as webpack and esbuild have it, but not beside or above the importer.

        In a URL it holds none, as Vite has it, and no extension or index file is implied.
        """
        texts, is_url = parts[:-1], parts[-1] == "url"
        written = "*".join(text.replace("[", "[[]").replace("*", "[*]") for text in texts[1:])
        fixed, _, start = texts[0].rpartition("!")[2].rpartition("/")
        glob = start.replace("[", "[[]") + "*" + written.partition("?")[0]
        is_flat = is_url or not fixed.strip("./")
        found = [
            path
            for path, rest in self._below(self._require(self._folder(fixed or "/"), fixed + "/"))
            for name in (*([rest] if is_url else _spellings(rest)), _compiled(rest))
            if fnmatchcase(name, glob) and not (is_flat and name.count("/") > glob.count("/"))
        ]
        if not found:
            raise UnknownFilesError(f"the specifier of this import is computed, and no file matches {'*'.join(texts)}")
        return found

    def _split(self, glob: str, base: str) -> tuple[str, list[str]]:
        """The folder that the fixed start of a glob leads to, and the alternatives of the rest."""
        if base and glob.startswith("."):
            glob = f"{base.rstrip('/')}/{glob}"
        names = glob.split("/")
        fixed = next((index for index, name in enumerate(names) if re.search(_WILD, name)), len(names) - 1)
        return self._folder("/".join(names[:fixed]) or "/"), _alternatives("/".join(names[fixed:]))

    def _folder(self, specifier: str) -> str:
        importer = self._importer
        if specifier.partition("/")[0] in (".", ".."):
            return join(importer.folder, specifier)
        if specifier.startswith("/"):
            return join(importer.package.folder if importer.package else "", "." + specifier)
        # An alias leads to its folder by the file that an import would be. So every kind of alias is followed.
        target = self._resolver.resolve(importer, f"{specifier.rstrip('/')}/{NO_FILE}", "import")
        if not target.path or basename(target.path) != NO_FILE:
            raise UnknownFilesError(f"the specifier of this import is computed, and {specifier} is no known folder")
        return parent(target.path)

    def _require(self, folder: str, written: str) -> str:
        if not self._resolver.finder.is_folder(folder):  # This also makes any new or deleted file in it count.
            raise UnknownFilesError(f"the folder of {written} does not exist")
        return folder

    def _below(self, folder: str, *, with_hidden: bool = False) -> Iterator[tuple[str, str]]:
        """Each file in the folder, and its path from there."""
        real = self._resolver.finder.real(folder)
        prefix = real and real + "/"
        for path in self._files_below(prefix):
            rest = path[len(prefix) :]
            if with_hidden or "/." not in "/" + rest:
                yield join(folder, rest), rest


def _alternatives(glob: str) -> list[str]:
    return expand(re.sub(r"(?<![@?+*!])\((?=[^()]*\|)", "@(", glob))  # To Vite, `(a|b)` is `@(a|b)`.


def _spellings(path: str) -> set[str]:
    """How a specifier may name a file."""
    stem = re.sub(r"\.(?:[cm]?[jt]sx?|json|vue)$", "", path)
    return {path, stem, stem.removesuffix("/index")}


def _compiled(path: str) -> str:
    stem, dot, extension = path.rpartition(".")
    return stem + _COMPILED.get(dot + extension, dot + extension)
