"""What resolution starts from, and what it ends at."""

from typing import NamedTuple

from code_kit.analyzer.resolution.packages import Package
from code_kit.analyzer.resolution.tsconfig import TsConfig

UNKNOWN_ALIAS = "unknown alias"
BROKEN_ALIAS = "no such file behind the alias"


class Target(NamedTuple):
    state: str
    """`file`, `package`, `builtin` or `unresolved`; or `folder` for a URL that is no import after all."""
    path: str | None = None
    """The file, or for an unresolved import the file that it would be."""
    package: str | None = None
    """The name that was imported, also where it is a workspace package's."""
    reason: str | None = None


class Importer(NamedTuple):
    """All that resolution needs to know about the importing file."""

    folder: str
    extension: str
    tsconfig: TsConfig | None
    nearest_tsconfig: TsConfig | None
    package: Package | None

    def widened(self) -> "Importer":
        """The same for all the files in which a bare specifier has the same target."""
        return Importer(self.package.folder, *self[1:]) if self.package else self

    def conditions(self, kind: str) -> frozenset[str]:
        """Those that select a target in `exports` and `imports`."""
        tsconfig = self.tsconfig
        is_commonjs = self.extension in (".cts", ".cjs")
        if tsconfig and tsconfig.follows_node and self.extension in (".ts", ".tsx", ".js", ".jsx"):
            is_commonjs = not self.package or self.package.manifest.get("type") != "module"
        requires = kind == "require" or (is_commonjs and kind != "dynamic")
        conditions = {"types", "require" if requires else "import"}
        if tsconfig.follows_node if tsconfig else requires:
            conditions.add("node")
        return frozenset(conditions | tsconfig.conditions if tsconfig else conditions)
