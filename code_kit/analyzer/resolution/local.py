"""Finds the target at a path in the repository, whether a relative specifier or an alias led there."""

lazy from urllib.parse import unquote

from code_kit.analyzer.languages import SOURCES
from code_kit.analyzer.resolution.entries import Entries
from code_kit.analyzer.resolution.finder import NO_SUFFIXES, Finder
from code_kit.analyzer.resolution.packages import Packages, split_name
from code_kit.analyzer.resolution.stylesheets import STYLESHEETS, find_stylesheet
from code_kit.analyzer.resolution.targets import Importer, Target
from code_kit.analyzer.resolution.unbuilt import Unbuilt
from code_kit.analyzer.resolution.variants import PLATFORMS
from code_kit.paths import basename, below, join, parent

# Any other ending is part of the name, as in `user.service`.
_EXTENSIONS = (
    *SOURCES,
    *(".json", ".yaml", ".yml", ".graphql", ".gql", ".md", ".html", ".txt", ".wasm"),
    *STYLESHEETS,
    *(".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".woff2"),
)


class Local:
    def __init__(self, finder: Finder, packages: Packages, entries: Entries, unbuilt: Unbuilt) -> None:
        self._finder = finder
        self._packages = packages
        self._entries = entries
        self._unbuilt = unbuilt

    def relative(self, importer: Importer, request: str) -> Target:
        path = join(importer.folder, request.lstrip("/"))
        paths = [path, *importer.tsconfig.overlaid(path)] if importer.tsconfig else [path]
        only_folder = basename(request) in ("", ".", "..")
        target = self.first(importer, paths, only_folder)
        if not target and ("#" in request or "%" in request):  # In an ES module, a specifier is a URL.
            target = self.first(importer, [join(importer.folder, unquote(request.partition("#")[0]))])
        return target or self.missing(importer, join(path, "index") if only_folder else path)

    def first(self, importer: Importer, paths: list[str], only_folder: bool = False) -> Target | None:
        """The first of the paths that is a module, else the source of the first that is build output."""
        suffixes = importer.tsconfig.suffixes if importer.tsconfig else NO_SUFFIXES
        for path in paths:
            if "node_modules/" in path:
                _, is_installed, rest = f"/{path}".rpartition("/node_modules/")
                if is_installed:
                    return Target("package", package=split_name(rest)[0])
            if importer.wants_stylesheet:
                found = find_stylesheet(self._finder, path, importer.extension)
            else:
                found = None if only_folder else self._finder.file(path, suffixes)
                if not found and (target := self._folder_entry(importer, path)):
                    return target
                found = found or self._finder.index(path, suffixes) or self._last_resort(importer, path, only_folder)
            if found:
                return Target("file", found)
        found = next(filter(None, map(self._source_of_output, paths)), None)
        return Target("file", found) if found else None

    def missing(self, importer: Importer, path: str, reason: str = "no such file") -> Target:
        if not path.lower().endswith(_EXTENSIONS):
            path = (join(path, "index") if self._finder.is_folder(path) else path) + importer.extension
        return Target("unresolved", self._finder.real(path), reason=reason)

    def _folder_entry(self, importer: Importer, path: str) -> Target | None:
        package = self._packages.at(self._finder.real(path))
        return self._entries.of_folder(package, importer) if package else None

    def _last_resort(self, importer: Importer, path: str, only_folder: bool) -> str | None:
        found = None if only_folder else self._finder.other_file(path)
        return found or (self._finder.module(path, PLATFORMS) if importer.is_native else None)

    def _source_of_output(self, path: str) -> str | None:
        package = self._packages.nearest(parent(path))
        if not package:
            return None
        found = self._unbuilt.compiled_from(package, path)
        # Without an outDir only these two are surely output: a miss in `lib/` or `types/` may be just a miss.
        if not found and (below(path, package.folder) or "").startswith(("dist/", "build/")):
            return self._unbuilt.bundled_from(package, path)
        return found
