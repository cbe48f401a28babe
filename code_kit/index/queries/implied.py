"""The files that depend on a file without importing it: through a tool, by a convention, or for all that is known."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from code_kit.analyzer.languages import SOURCES
from code_kit.analyzer.resolution.tools import is_tool_config
from code_kit.analyzer.resolution.variants import PLATFORMS
from code_kit.index.graph.graph import Graph
from code_kit.index.project import BASELINE_PATH, CONFIG_PATH
from code_kit.index.queries.setup_files import is_runner_config, setup_files
from code_kit.paths import basename, join, parent

_IS_TEST = re.compile(r"[._-](?:test|spec|cy)\.\w+$").search
_IS_TEST_DATA = re.compile(r"(?:^|/)(?:_*(?:test)?fixtures?_*|testdata)/").search
_IS_AMONG_TESTS = re.compile(r"(?:^|/)_*(?:tests?|specs?|e2e|snapshots|mocks)_*/").search
_IS_SETUP = re.compile(
    r"(?i)(?:(?:jest|vitest|tests?|global)[./_-]*setup|setup[._-]?(?:tests?|jest|vitest))[^/]*$|(?:^|/)cypress/support/"
).search
_IS_DOCUMENTATION = re.compile(
    r"(?i)\.(?:md|markdown|rst|adoc)$|(?:^|/)(?:readme|licen[cs]e|changelog|authors|notice|codeowners)(?:\.txt)?$"
    r"|(?:^|/)docs?/.*\.(?:png|jpe?g|gif|svg|webp|pdf|txt)$"
).search
_IS_CONFIG = re.compile(r"[.-]conf(?:ig)?\.\w+$|^\.").search
_SNAPSHOT = re.compile(r"__(?:snapshots|screenshots)__/([^/]+?)(?:\.snap|/.*)$|(?:\.snap|\.snapshot|-snapshots/.*)$")


class Assumption(NamedTuple):
    """A file that is taken to affect a whole package, or all its tests."""

    path: str
    reason: str
    folder: str
    """The package's, relative to the root, which is `.`."""
    only_tests: bool


class Implied:
    """Paths are relative to the root."""

    def __init__(
        self, graph: Graph, importers: Mapping[str, list[str]], changed: Collection[str], explained: Collection[str]
    ) -> None:
        """`explained` are the changed files whose effect is known in another way, such as a tsconfig."""
        self.assumptions: list[Assumption] = []
        self._project, self._listing, self._resolver = graph.project, graph.listing, graph.resolver
        self._importers = importers
        self._changed, self._explained = set(changed), set(explained)
        self._imported = set(map(self._project.from_top, importers))
        self._setup_files = setup_files(self._resolver, self._listing.paths, self._imported)
        self._taken: set[tuple[str, bool]] = set()

    def dependents(self, path: str) -> Iterator[str]:
        listed = self._project.from_top(path)
        for config in self._setup_files.get(listed, ()):
            yield from self._assume(path, f"{self._project.from_root(config)} names it", config, only_tests=True)
        if test := self._test_of_snapshot(listed):
            yield self._project.from_root(test)
        elif original := self._original(listed):
            yield from self._importers.get(self._project.from_root(original), ())
        elif "/__mocks__/" in "/" + listed:
            yield from self._assume(path, "it may be the mock of a package", listed, only_tests=True)
        elif path not in self._importers and path not in self._explained and listed not in self._setup_files:
            yield from self._of_unimported(path, listed)

    def _of_unimported(self, path: str, listed: str) -> list[str]:
        name = basename(listed)
        if path in (CONFIG_PATH, BASELINE_PATH) or (name.endswith(SOURCES) and _IS_TEST(name)):
            return []
        if path in self._changed and (data := _IS_TEST_DATA(listed)):  # A fixture may hold a package.json of its own.
            is_data = not name.endswith(SOURCES)
            return self._assume(path, "nothing imports it", listed[: data.end() - 1], only_tests=not is_data)
        is_near_the_top = self._package_folder(listed) in (parent(listed), parent(parent(listed)))
        if (is_near_the_top and is_runner_config(name)) or (name.endswith(SOURCES) and _IS_SETUP(listed)):
            return self._assume(path, "it sets up the tests", listed, only_tests=True)
        # Any tool's config counts when it changes. Only a bundler's or a compiler's counts when what it imports does.
        is_config = path in self._changed and parent(listed) == self._package_folder(listed) and _IS_CONFIG(name)
        if is_config or (is_near_the_top and is_tool_config(name)):
            return self._assume(path, "it configures a tool", listed, only_tests=False)
        if name.endswith(SOURCES) or (_IS_DOCUMENTATION(listed) and not _IS_AMONG_TESTS(listed)):
            return []
        return self._assume(path, "nothing imports it", listed, only_tests=False)

    def _assume(self, path: str, reason: str, inside: str, *, only_tests: bool) -> list[str]:
        """The source files of the package that holds `inside`, with those of the packages below it."""
        folder = self._package_folder(inside)
        prefix, root = folder and folder + "/", self._project.prefix
        if not prefix.startswith(root) and not root.startswith(prefix):
            return []
        is_new = (folder, only_tests) not in self._taken
        if is_new or path in self._changed:
            shown = self._project.from_root(prefix).rstrip("/") if prefix.startswith(root) else ""
            self.assumptions.append(Assumption(path, reason, shown or ".", only_tests))
        self._taken.add((folder, only_tests))
        sources = filter(self._listing.is_source, self._listing.below(prefix)) if is_new else ()
        return [self._project.from_root(source) for source in sources if not only_tests or self._may_be_test(source)]

    def _may_be_test(self, source: str) -> bool:
        """A runner can be told to take any name, but a test is not imported."""
        name = basename(source)
        return bool(_IS_TEST(name)) or not (source in self._imported or is_tool_config(name) or _IS_CONFIG(name))

    def _package_folder(self, path: str) -> str:
        package = self._resolver.packages.project(parent(path))
        return package.folder if package else ""

    def _test_of_snapshot(self, path: str) -> str | None:
        test = _SNAPSHOT.sub(r"\1", path) if "snap" in path or "__screenshots__" in path else path
        return test if test != path and test.endswith(SOURCES) and self._listing.is_file(test) else None

    def _original(self, path: str) -> str | None:
        """The module that a manual mock or a platform file stands in for."""
        stem = path.rpartition(".")[0]
        if stem.endswith(PLATFORMS) and path.endswith(SOURCES):
            return self._resolver.finder.module(stem.rpartition(".")[0])
        if basename(parent(path)) == "__mocks__":
            return self._resolver.finder.module(join(parent(parent(path)), basename(stem)))
        return None
