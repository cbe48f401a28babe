"""Spells a specifier for a file in the manner of the one that it replaces, and of its neighbours.

It proposes spellings and has the resolver try each, so it needs to know little about how an alias is declared.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from posixpath import relpath

from code_kit.analyzer.editing.endings import Example, endings
from code_kit.analyzer.languages import JAVASCRIPT, SCRIPTS
from code_kit.analyzer.resolution.packages import Package, split_name
from code_kit.analyzer.resolution.resolver import Importer, Resolver
from code_kit.analyzer.resolution.targets import NO_FILE
from code_kit.documents import field
from code_kit.paths import basename, below, parent

_BESIDE_KINDS = ("style", "url", "reference")
"""For these, a specifier without `./` may be relative too."""

Neighbours = Callable[[], Sequence[Example]]
"""The other imports of the file. They are asked for only if the specifier itself does not tell enough."""


class Speller:
    """Paths are from the top."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._resolve = cache(resolver.resolve)

    def spellings(
        self, source: str, target: str, like: Example, neighbours: Neighbours, kind: str, type_only: bool
    ) -> Iterator[str]:
        """The specifiers that lead from the source to the target, the best first."""
        importer = self._resolver.importer(source)
        for request in self._proposals(importer, target, like, neighbours, kind):
            is_local = is_relative(request) or kind in _BESIDE_KINDS
            found = self._resolve(importer if is_local else importer.widened(), request, kind, type_only)
            if found.path == target and found.state == "file":
                yield request

    def package_of(self, path: str) -> Package | None:
        return self._resolver.packages.project(parent(path))

    def is_exported(self, source: str, target: str, request: str, kind: str) -> bool:
        """Whether the `exports` of the target's package, if it has any, let the source use this specifier."""
        package = self.package_of(target)
        if not package or not package.has_exports:
            return True
        name, subpath = split_name(request)
        if name != package.name:
            return package is self.package_of(source)
        importer = self._resolver.importer(source).widened()
        if self._resolver.packages.sibling(importer.folder, name):
            # The tsconfig may have an alias that leads past them, or a setting that ignores them.
            found = self._resolve(importer._replace(tsconfig=None), request, kind, False)
            return target in (found.path, *found.also)
        return bool(package.outputs("exports", "." + subpath, importer.conditions(kind)))

    def folder_of(self, importer: Importer, prefix: str) -> str | None:
        """Where an alias, with its slash, leads."""
        path = self._resolve(importer.widened(), prefix + NO_FILE, "import", False).path
        return parent(path) if path and basename(path) == NO_FILE else None

    def aliases(self, importer: Importer) -> list[str]:
        """The names that settings declare. One that ends in a slash stands for a folder."""
        names = list(importer.tsconfig.aliases) if importer.tsconfig else []
        names += field(importer.package.manifest, "imports", dict) if importer.package else ()
        for alias in self._resolver.tools.of(importer):
            names += (alias.name, alias.name.rstrip("/") + "/") if alias.name and not alias.is_regex else ()
        return [name.partition("*")[0] for name in names]

    def _proposals(
        self, importer: Importer, target: str, like: Example, neighbours: Neighbours, kind: str
    ) -> Iterator[str]:
        """The form of the example comes first. But into another package, its name comes before a relative path."""
        paths = _paths(target, like, neighbours)
        is_beside = is_relative(like.request) or (kind in _BESIDE_KINDS and not self._is_module(importer, like))
        package = self.package_of(target)
        is_inside = package is self._resolver.packages.project(importer.folder)
        if not is_beside:
            yield from _with_prefixes_of(like.request, paths, is_package=not self._is_alias(importer, like))
        if package and package.name and not is_inside and self._may_name(importer, package, like):
            yield from self._exported(importer, package, target, paths, kind)
            examples = [it for it in neighbours() if _name(it) == package.name]
            if self._resolver.packages.sibling(importer.folder, _name(like)):
                examples.insert(0, like)
            for example in examples:
                request = package.name + split_name(example.request)[1]
                yield from _with_prefixes_of(request, _paths(target, example, neighbours), is_package=True)
        if is_beside:
            yield from _relatives(importer, target, paths, like.request)
            return
        nearby = [it for it in neighbours() if is_relative(it.request) and it.target.endswith(SCRIPTS)]
        if target.endswith(SCRIPTS) and not like.extension:  # An alias may supply an extension that a path needs.
            relative_paths = _paths(target, nearby[0] if nearby else _usual(importer), neighbours)
        else:
            relative_paths = paths
        relatives = _relatives(importer, target, relative_paths, ".")
        if is_inside and nearby and not any(self._is_alias(importer, it) for it in neighbours()):
            yield from relatives
        yield from self._aliased(importer, paths, neighbours())
        yield from relatives

    def _exported(
        self, importer: Importer, package: Package, target: str, paths: list[str], kind: str
    ) -> Iterator[str]:
        """The resolver guesses the source of what a manifest names. Under a wildcard, a guess may name no real file."""
        yield package.name
        manifest = self._resolver.importer(package.path)
        for key in (key for key in field(package.manifest, "exports", dict) if key.startswith("./")):
            if "*" not in key:
                yield package.name + key[1:]
                continue
            for subpath in (key.replace("*", tail) for path in paths for tail in _tails(path)):
                # `"./*": "./*"` opens all of the folder, and says nothing about which of it is published.
                outputs = set(package.outputs("exports", subpath, importer.conditions(kind))) - {subpath}
                files = (it for it in outputs if "." in basename(it))
                if any(self._resolve(manifest, it, "import", False)[:2] == ("file", target) for it in files):
                    yield package.name + subpath[1:]

    def _aliased(self, importer: Importer, paths: list[str], neighbours: Sequence[Example]) -> Iterator[str]:
        """Those that the neighbours use come first, and then the shortest."""
        used = {it.request.partition("/")[0] + "/" for it in neighbours if self._is_alias(importer, it)}
        proposals = []
        for name in dict.fromkeys([*sorted(used), *self.aliases(importer)]):
            folder = self.folder_of(importer, name) if name.endswith("/") else None
            rests = [""] if folder is None else [below(path, folder) for path in paths]
            proposals += [
                (name not in used, order, len(name + rest), name + rest)
                for order, rest in enumerate(rests)
                if rest is not None and name + rest
            ]
        return (proposal[-1] for proposal in sorted(proposals))

    def _is_alias(self, importer: Importer, example: Example) -> bool:
        return not is_relative(example.request) and not self._resolver.packages.sibling(importer.folder, _name(example))

    def _is_module(self, importer: Importer, example: Example) -> bool:
        """For a specifier without `./`, of a kind that may mean a file beside the importer."""
        first = example.request.partition("/")[0]
        return first.startswith(("~", "@", "#", "$", "pkg:")) or not self._is_alias(importer, example)

    def _may_name(self, importer: Importer, package: Package, like: Example) -> bool:
        """A package that the importer does not depend on may not be installed for it."""
        is_aliased = importer.tsconfig and package.name in importer.tsconfig.aliases
        is_declared = self._resolver.packages.declaring(importer.folder, package.name)
        return bool(is_aliased or is_declared or _name(like) == package.name)


def is_relative(request: str) -> bool:
    return request.replace("\\", "/").partition("/")[0] in (".", "..")


def relative(folder: str, path: str, like: str = ".") -> str:
    """The way from a folder to a path, with `./` and a final slash as in the specifier `like`."""
    way = relpath("/" + path, "/" + folder)
    if not is_relative(way) and is_relative(like):
        way = "./" + way
    return way + "/" if like.endswith("/") else way


def split_request(specifier: str) -> tuple[str, str, str]:
    """A bundler's loaders, the path, and a query or fragment."""
    loaders, mark, rest = specifier.rpartition("!")
    request = re.split(r"\?|(?<=\.\w\w\w)#", rest, maxsplit=1)[0]
    return loaders + mark, request, rest[len(request) :]


def _name(example: Example) -> str:
    return split_name(example.request.removeprefix("~"))[0] if not example.request.startswith("~/") else "~"


def _usual(importer: Importer) -> Example:
    """Node needs the extension in an ES module."""
    is_module = importer.extension in (".mts", ".mjs") or (
        importer.package and importer.package.manifest.get("type") == "module"
    )
    runs_in_node = importer.tsconfig.follows_node if importer.tsconfig else importer.extension in JAVASCRIPT
    return Example("./a.js" if is_module and runs_in_node else "./a", "a.ts")


def _paths(target: str, example: Example, neighbours: Neighbours) -> list[str]:
    names_index = example.names_index
    if names_index is None and basename(target).startswith("index."):
        names_index = next((it.names_index for it in neighbours() if it.names_index is not None), False)
    return list(endings(target, example, names_index=bool(names_index)))


def _relatives(importer: Importer, target: str, paths: list[str], like: str) -> Iterator[str]:
    for path in paths:
        way = relative(importer.folder, path, like)
        yield way if path == parent(target) else way.rstrip("/")


def _tails(path: str) -> list[str]:
    names = path.split("/")
    return ["/".join(names[start:]) for start in reversed(range(len(names)))]


def _with_prefixes_of(request: str, paths: list[str], *, is_package: bool) -> Iterator[str]:
    """Each start of a specifier, the longest first, with each end of each path."""
    names = request.split("/")
    # A package's bare name says nothing about how its other files are reached, or whether they are published.
    longest = len(names) if split_name(request)[1] or request.startswith(("@/", "#")) else 0
    for path in paths:
        for length in range(longest, -1, -1):
            prefix = "/".join(names[:length])
            if length:
                yield from (*(f"{prefix}/{tail}" for tail in _tails(path)), prefix)
            elif not is_package:
                yield from _tails(path)
