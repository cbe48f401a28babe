"""Lists the members of an npm, Yarn, pnpm, Bun, Lerna or Rush workspace."""

import re
from typing import Any

from code_kit.analyzer.resolution.finder import Finder
from code_kit.documents import field, strings
from code_kit.globs import GlobError, Globs, expand
from code_kit.paths import below, join, parent

Folders = dict[str, list[str]]
"""The folders of the packages that may have each name. Parsing every manifest would cost a hook too much."""


class Workspaces:
    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._members: dict[str, Folders] = {}
        self._everywhere: Folders | None = None

    def members(self, root: str) -> Folders:
        """Empty if the folder is not the root of a workspace."""
        if root not in self._members:
            self._members[root] = self._by_name(self._member_manifests(root))
        return self._members[root]

    def everywhere(self) -> Folders:
        """All the packages of the repository, members or not."""
        if self._everywhere is None:
            self._everywhere = self._by_name(dict(sorted(self._finder.settings_texts("**/package.json").items())))
        return self._everywhere

    def globs(self, root: str) -> tuple[list[str], Globs] | None:
        """The globs of the members' manifests, without braces, and a test for those that are left out."""
        workspaces = (self._json(root, "package.json") or {}).get("workspaces")
        patterns = [
            *strings(field(workspaces, "packages", list) or workspaces),
            *strings(field(self._pnpm(root), "packages", list)),
            *strings(field(self._json(root, "lerna.json"), "packages", list)),
            *(field(item, "projectFolder", str) for item in field(self._json(root, "rush.json"), "projects", list)),
        ]
        if not patterns:
            return None
        manifests = [(pattern[:1] == "!", f"{pattern.removeprefix('!')}/package.json") for pattern in patterns]
        try:
            included = [glob for is_negated, manifest in manifests if not is_negated for glob in expand(manifest)]
            return included, Globs((manifest for is_negated, manifest in manifests if is_negated), below=False)
        except GlobError as error:
            self._finder.problems[join(root, "package.json")] = f"a workspace glob {error}"
            return None

    def version_wanted(self, root: str, name: str, declared: str) -> str:
        """What an install takes a dependency's range for, after the workspace's overrides and catalogs."""
        manifest, pnpm = self._json(root, "package.json"), self._pnpm(root)
        holders = (pnpm, field(manifest, "pnpm", dict), manifest, field(manifest, "workspaces", dict))
        overrides = (field(field(it, key, dict), name, str) for it in holders for key in ("overrides", "resolutions"))
        if any(override.startswith("workspace:") for override in overrides):
            return "*"
        if not declared.startswith("catalog:"):
            return declared
        label = declared.removeprefix("catalog:") or "default"
        catalogs = [field(field(holder, "catalogs", dict), label, dict) for holder in holders]
        catalogs += (field(holder, "catalog", dict) for holder in holders if label == "default")
        return next(filter(None, (field(catalog, name, str) for catalog in catalogs)), "*")

    def _member_manifests(self, root: str) -> dict[str, bytes]:
        if not (globs := self.globs(root)):
            return {}
        included, is_excluded = globs
        found = {}
        for glob in included:
            found.update(self._finder.settings_texts(join(root, glob)))
        kept = [path for path in sorted(found) if not (is_excluded and is_excluded(below(path, root) or path))]
        return {path: found[path] for path in kept} | self._finder.settings_texts(join(root, "package.json"))

    def _by_name(self, manifests: dict[str, bytes]) -> Folders:
        folders: Folders = {}
        names_in = re.compile(rb'"name"\s*:\s*"([^"]*)"').findall
        for manifest, text in manifests.items():
            for name in names_in(text):
                folders.setdefault(name.decode(errors="replace").replace("\\/", "/"), []).append(parent(manifest))
        return folders

    def _json(self, root: str, name: str) -> dict[str, Any] | None:
        return self._finder.settings(join(root, name))

    def _pnpm(self, root: str) -> dict[str, Any] | None:
        return self._finder.settings(join(root, "pnpm-workspace.yaml"))
