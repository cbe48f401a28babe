"""Lists the members of an npm, Yarn, pnpm, Bun, Deno, Lerna or Rush workspace."""

import re
from functools import cache, partial
from typing import Any

from code_kit.analyzer.resolution.finder import Finder
from code_kit.analyzer.resolution.member_globs import MemberGlobs
from code_kit.documents import field, strings
from code_kit.globs import GlobError
from code_kit.paths import below, join, parent, upwards

DENO_MANIFESTS = ("deno.json", "deno.jsonc")
Folders = dict[str, list[str]]
"""The folders of the packages that may have each name. Parsing every manifest would cost a hook too much."""


class Workspaces:
    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._members: dict[str, Folders] = {}
        self._everywhere: Folders | None = None
        self._links = cache(self._links_around)
        self._overrides = cache(self._read_overrides)

    def members(self, root: str) -> Folders:
        """Empty if the folder is not the root of a workspace."""
        if root not in self._members:
            self._members[root] = self._finder.keeping(
                f"members {root}", lambda: self._by_name(self._member_manifests(root))
            )
        return self._members[root]

    def everywhere(self) -> Folders:
        """All the packages of the repository, members or not."""
        if self._everywhere is None:
            manifests = partial(self._finder.settings_texts, "**/package.json")
            self._everywhere = self._finder.keeping(
                "packages", lambda: self._by_name(dict(sorted(manifests().items())))
            )
        return self._everywhere

    def globs(self, root: str) -> MemberGlobs | None:
        """The globs of the members' folders."""
        workspaces = (self._json(root, "package.json") or {}).get("workspaces")
        deno = self._deno(root)
        npm = strings(field(workspaces, "packages", list) or workspaces)
        others = [
            *strings(field(self._pnpm(root), "packages", list)),
            *strings(field(self._json(root, "lerna.json"), "packages", list)),
            *(field(item, "projectFolder", str) for item in field(self._json(root, "rush.json"), "projects", list)),
            *strings(field(deno, "members", list) or deno),
        ]
        try:
            return MemberGlobs(npm, others) if npm or others else None
        except GlobError as error:
            self._finder.problems[join(root, "package.json")] = f"a workspace glob {error}"
            return None

    def linked(self, folder: str, name: str, dependent: str) -> str | None:
        """The folder that an override puts in the place of `name`, for the package `dependent` in `folder`."""
        links = self._links(folder)
        return links.get((dependent, name), links.get(("", name)))

    def version_wanted(self, root: str, name: str, declared: str) -> str:
        """What an install takes a dependency's range for, after the workspace's overrides and catalogs."""
        holders = self._holders(root)
        if self._overrides(root).get(("", name), "").startswith("workspace:"):
            return "*"
        if not declared.startswith("catalog:"):
            return declared
        label = declared.removeprefix("catalog:") or "default"
        catalogs = [field(field(holder, "catalogs", dict), label, dict) for holder in holders]
        catalogs += (field(holder, "catalog", dict) for holder in holders if label == "default")
        return next(filter(None, (field(catalog, name, str) for catalog in catalogs)), "*")

    def _holders(self, root: str) -> tuple[Any, ...]:
        """The places where the package managers keep overrides and catalogs."""
        manifest = self._json(root, "package.json")
        return self._pnpm(root), field(manifest, "pnpm", dict), manifest, field(manifest, "workspaces", dict)

    def _read_overrides(self, root: str) -> dict[tuple[str, str], str]:
        """By the name of the dependent package, which is empty for all, and that of the dependency."""
        overrides = {}
        tables = (field(holder, key, dict) for holder in self._holders(root) for key in ("overrides", "resolutions"))
        for selector, value in (item for table in tables for item in table.items()):
            for inner, wanted in value.items() if isinstance(value, dict) else [(".", value)]:
                if isinstance(wanted, str):
                    overrides[_selected(f"{selector}>{inner}".removesuffix(">."))] = wanted
        return overrides

    def _links_around(self, folder: str) -> dict[tuple[str, str], str]:
        links: dict[tuple[str, str], str] = {}
        for root in upwards(folder):  # Only the workspace's root has a say, so the outer ones come last and win.
            if self._finder.settings_named(root, ["package.json", "pnpm-workspace.yaml"]):
                paths = {key: wanted for key, wanted in self._overrides(root).items() if is_path(wanted)}
                links |= {key: join(root, wanted.rpartition(":")[2]) for key, wanted in paths.items()}
        return links

    def _member_manifests(self, root: str) -> dict[str, bytes]:
        if not (globs := self.globs(root)):
            return {}
        names = ("package.json", *DENO_MANIFESTS) if self._deno(root) else ("package.json",)
        found = {}
        for glob in (join(root, f"{folder}/{name}") for folder in globs.folders for name in names):
            found.update(self._finder.settings_texts(glob))
        kept = {path: found[path] for path in sorted(found) if globs.accepts(below(path, root) or path)}
        # In Yarn, a member's own `workspaces` are members too. pnpm reads no such field.
        for path, text in list(kept.items()) if self._pnpm(root) is None else ():
            if b'"workspaces"' in text and below(parent(path), root):
                kept |= self._member_manifests(parent(path))
        return kept | self._finder.settings_texts(join(root, "package.json"))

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

    def _deno(self, root: str) -> Any:
        """The `workspace` field."""
        paths = self._finder.settings_named(root, list(DENO_MANIFESTS))
        return (self._finder.settings(paths[0]) or {}).get("workspace") if paths else None


def is_path(wanted: str) -> bool:
    """Whether a dependency is given as a folder instead of a range."""
    return wanted.startswith(("file:", "link:", "portal:", "workspace:.", "./", "../"))


def _selected(selector: str) -> tuple[str, str]:
    """The dependent and the dependency in `b`, `b@1`, `**/b`, `a/b` or `a>b`."""
    names = re.findall(r"(?:^|[/>])((?:@[^/>@]+/)?[^/>@*]+)(?:@(?:>=?\s*\d|[^/>])*)?", selector)
    dependent, name = ["", "", *names][-2:]
    return dependent, name
