"""Reads package.json files, and finds the workspace package that a name stands for."""

import re
from typing import Any

from code_kit.analyzer.documents import field, parse_yaml, strings
from code_kit.analyzer.globs import GlobError, Globs, expand
from code_kit.analyzer.paths import below, join, parent, upwards
from code_kit.analyzer.resolution.finder import Finder

_DEPENDENCY_FIELDS = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")


class Package:
    def __init__(self, folder: str, manifest: dict[str, Any]) -> None:
        self.folder = folder
        self.manifest = manifest
        self.name: str = field(manifest, "name", str)
        self.dependencies: dict[str, Any] = {}
        for key in _DEPENDENCY_FIELDS:
            self.dependencies.update(field(manifest, key, dict))


class Packages:
    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._around: dict[str, list[Package]] = {}
        self._members: dict[str, dict[str, list[str]]] = {}

    def at(self, folder: str) -> Package | None:
        around = self.around(folder)
        return around[0] if around and around[0].folder == folder else None

    def nearest(self, folder: str) -> Package | None:
        return next(iter(self.around(folder)), None)

    def around(self, folder: str) -> list[Package]:
        """The packages that hold the folder, nearest first."""
        if folder not in self._around:
            packages = self.around(parent(folder)) if folder else []
            if (manifest := self._finder.settings(join(folder, "package.json"))) is not None:
                packages = [Package(folder, manifest), *packages]
            self._around[folder] = packages
        return self._around[folder]

    def declaring(self, folder: str, name: str) -> Package | None:
        """The nearest package around the folder that depends on `name`."""
        return next((package for package in self.around(folder) if name in package.dependencies), None)

    def sibling(self, folder: str, name: str) -> Package | None:
        """The package in this repository that an install would link as `name` for code in the folder."""
        importer = self.declaring(folder, name)
        wanted = field(importer.dependencies, name, str).strip() if importer else ""
        protocol, _, rest = wanted.partition(":")
        is_path = protocol in ("file", "link", "portal") or (protocol == "workspace" and rest.startswith("."))
        if importer and (is_path or wanted.startswith(("./", "../"))):
            target = self._finder.files.real(join(importer.folder, rest or wanted))
            is_plain_folder = self._finder.is_folder(target) and not self.at(target)
            return Package(target, {"name": name}) if is_plain_folder else self.at(target)
        if protocol in ("workspace", "npm") and "@" in rest[1:]:
            name, _, rest = rest.rpartition("@")
        for root in upwards(folder):
            for member in self._members_of(root).get(name, ()):
                package = self.at(member)
                if package and package.name == name:
                    linked = protocol in ("workspace", "catalog") or self._is_overridden(root, name)
                    return package if linked or _satisfies(package, rest if protocol == "npm" else wanted) else None
        return None

    def _is_overridden(self, root: str, name: str) -> bool:
        manifest = self._finder.settings(join(root, "package.json"))
        overrides = (
            field(manifest, "resolutions", dict),
            field(field(manifest, "pnpm", dict), "overrides", dict),
            field(self._pnpm_workspace(root), "overrides", dict),
        )
        return any(field(override, name, str).startswith("workspace:") for override in overrides)

    def _members_of(self, root: str) -> dict[str, list[str]]:
        """Each name that a member of the workspace may have. Parsing every manifest would cost a hook too much."""
        if root not in self._members:
            members = self._members[root] = {}
            for manifest in self._member_manifests(root):
                try:
                    data = self._finder.files.read(manifest)
                except OSError as error:
                    self._finder.problems[manifest] = error.strerror or str(error)
                    continue
                names = re.findall(rb'"name"\s*:\s*"([^"]*)"', data)
                for name in names:
                    members.setdefault(name.decode(errors="replace").replace("\\/", "/"), []).append(parent(manifest))
                if not names:
                    self._finder.settings(manifest)  # To report it if it is broken.
        return self._members[root]

    def _member_manifests(self, root: str) -> list[str]:
        package = self.at(root)
        workspaces = package.manifest.get("workspaces") if package else None
        rush = self._finder.settings(join(root, "rush.json"))
        patterns = [
            *strings(field(workspaces, "packages", list) or workspaces),
            *strings(field(self._pnpm_workspace(root), "packages", list)),
            *strings(field(self._finder.settings(join(root, "lerna.json")), "packages", list)),
            *(field(project, "projectFolder", str) for project in field(rush, "projects", list)),
        ]
        if not patterns:
            return []
        try:
            globs = [
                join(glob, "package.json") for pattern in patterns if pattern[:1] != "!" for glob in expand(pattern)
            ]
            included = Globs(globs, below=False)
            excluded = Globs(
                (join(pattern[1:], "package.json") for pattern in patterns if pattern[:1] == "!"), below=False
            )
        except GlobError as error:
            self._finder.problems[join(root, "package.json")] = f"a workspace glob {error}"
            return []
        found = {path for glob in globs for path in self._finder.files.json_files(join(root, glob))}
        members = [
            path for path in sorted(found) if (rest := below(path, root)) and included(rest) and not excluded(rest)
        ]
        return members + [join(root, "package.json")] * bool(package)

    def _pnpm_workspace(self, root: str) -> dict[str, Any] | None:
        return self._finder.settings(join(root, "pnpm-workspace.yaml"), parse_yaml)


def split_name(specifier: str) -> tuple[str, str]:
    """A bare specifier's package name, and the rest with its slash."""
    slash = specifier.find("/", specifier.find("/") + 1 if specifier.startswith("@") else 0)
    return (specifier, "") if slash < 0 else (specifier[:slash], specifier[slash:])


def _satisfies(package: Package, wanted: str) -> bool:
    version = field(package.manifest, "version", str)
    if "/" in wanted or ":" in wanted:  # A git or tarball address.
        return False
    if not version or wanted in ("", "*") or wanted.lstrip("^~=") == version:
        return True
    import nodesemver

    try:
        return nodesemver.valid_range(wanted, loose=True) is None or bool(
            nodesemver.satisfies(version, wanted, loose=True)
        )
    except ValueError:
        return True
