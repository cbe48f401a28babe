"""What resolution starts from, and what it ends at."""

from typing import NamedTuple

from code_kit.analyzer.resolution.packages import Package
from code_kit.analyzer.resolution.tsconfig import TsConfig

UNKNOWN_ALIAS = "unknown alias"
BROKEN_ALIAS = "no such file behind the alias"
WRONG_CASE = "its letter case differs from the file's"
NO_FILE = "no-such-file-of-code-kit.js"
"""Resolving this name behind an alias tells which folder the alias stands for."""


class UnknownFilesError(Exception):
    """The files of a pattern cannot be told. The message says why."""


class Target(NamedTuple):
    state: str
    """`file`, `package`, `builtin` or `unresolved`; or `folder` for a URL that is no import after all."""
    path: str | None = None
    """The file, or for an unresolved import the file that it would be."""
    package: str | None = None
    """The name that was imported, also where it is a workspace package's."""
    reason: str | None = None
    also: tuple[str, ...] = ()
    """Other files that it may stand for: a declaration file, platform files, the `browser` target."""


class Importer(NamedTuple):
    """All that resolution needs to know about the importing file."""

    folder: str
    extension: str
    tsconfig: TsConfig | None
    nearest_tsconfig: TsConfig | None
    package: Package | None
    home: str | None
    """The nearest folder around it with a package or aliases of its own."""
    is_native: bool
    """Whether React Native's platform files, such as `a.ios.tsx`, count."""
    loads: bool = True
    """False while a type-only import is being resolved."""
    wants_stylesheet: bool = False
    """True while an import of kind `style` is."""

    def widened(self) -> Importer:
        """The same for all the files in which a bare specifier has the same target."""
        return self if self.home is None else Importer(self.home, *self[1:])

    def conditions(self, kind: str) -> frozenset[str]:
        """Those that select a target in `exports` and `imports`."""
        if self.wants_stylesheet:
            return frozenset(("sass", "less", "style"))
        tsconfig = self.tsconfig
        is_commonjs = self.extension in (".cts", ".cjs")
        may_be_commonjs = tsconfig and (tsconfig.follows_node or tsconfig.emits_commonjs)
        if may_be_commonjs and self.extension in (".ts", ".tsx", ".js", ".jsx"):
            is_commonjs = not self.package or self.package.manifest.get("type") != "module"
        # Only `"module": "commonjs"` turns `import()` into `require()`.
        stays_import = kind == "dynamic" and not (tsconfig and tsconfig.emits_commonjs)
        requires = kind == "require" or (is_commonjs and not stays_import)
        conditions = {"types", "require" if requires else "import"}
        if tsconfig.follows_node if tsconfig else requires:
            conditions.add("node")
        return frozenset(conditions | tsconfig.conditions if tsconfig else conditions)
