"""Reads package.json files, and finds the package in the repository that a name stands for."""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

lazy import nodesemver

from code_kit.analyzer.resolution.finder import Finder
from code_kit.analyzer.resolution.subpaths import mapped
from code_kit.analyzer.resolution.tools import is_tool_config
from code_kit.analyzer.resolution.workspaces import DENO_MANIFESTS, Folders, Workspaces, is_path
from code_kit.documents import field, strings
from code_kit.paths import basename, inherited, join, upwards

MANIFESTS = ["package.json", *DENO_MANIFESTS]
_DEPENDENCY_FIELDS = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
# The compiler skips these, but a package that offers nothing else is still loaded by them.
_LOADER_CONDITIONS = frozenset(
    (
        "node",
        "module",
        "module-sync",
        "browser",
        "react-native",
        "production",
        "svelte",
        "astro",
        "solid",
        "style",
        "sass",
    )
)


class Package:
    def __init__(self, folder: str, manifest: dict[str, Any], file_name: str = "package.json") -> None:
        self.folder = folder
        self.path = join(folder, file_name)
        self.manifest = manifest
        self.name: str = field(manifest, "name", str)
        self.has_exports = manifest.get("exports") is not None
        self.dependencies: dict[str, Any] = {}
        for key in _DEPENDENCY_FIELDS:
            self.dependencies.update(field(manifest, key, dict))
        self.is_project = bool(self.dependencies or manifest.keys() & {"name", "workspaces", "scripts"})
        """False for a package.json that only says how its folder is loaded, such as `{"type": "module"}`."""
        self.browser = {name: to for name, to in field(manifest, "browser", dict).items() if isinstance(to, str)}
        """The files and modules that are replaced in a browser."""

    @cached_property
    def is_native(self) -> bool:
        names = (*self.dependencies, *self.manifest)
        return "expo" in self.dependencies or "react-native" in " ".join(names)

    @cached_property
    def conditions(self) -> set[str]:
        """At least the names of those that `exports` and `imports` use."""
        names: set[str] = set()
        pending = [self.manifest.get("exports"), self.manifest.get("imports")]
        for value in pending:
            if isinstance(value, dict):
                names.update(value)
                pending += value.values()
            elif isinstance(value, list):
                pending += value
        return names

    @cached_property
    def configs_in_scripts(self) -> list[str]:
        words = " ".join(strings(list(field(self.manifest, "scripts", dict).values()))).replace("=", " ").split()
        return list(filter(is_tool_config, (word.strip("'\";") for word in words if "." in word)))

    def wants(self, name: str) -> str:
        """The range or address at which the package depends on `name`."""
        return str(field(self.dependencies, name, str)).strip()

    def outputs(self, section: str, key: str, conditions: frozenset[str]) -> list[str]:
        """Where `exports` or `imports` leads, best first. Last come the conditions that name the source."""
        mapping = self.manifest.get(section)
        if not isinstance(mapping, dict) or not any(subpath.startswith((".", "#")) for subpath in mapping):
            mapping = {".": mapping}
        outputs = mapped(mapping, key, conditions.__contains__)
        outputs = outputs or mapped(mapping, key, (conditions | _LOADER_CONDITIONS).__contains__)
        return outputs + mapped(mapping, key, lambda name: name in conditions or _names_source(name))


class Packages:
    def __init__(self, finder: Finder) -> None:
        self.workspaces = Workspaces(finder)
        self._finder = finder
        self._around: dict[str, list[Package]] = {}
        self.named = cache(self._named)

    def at(self, folder: str) -> Package | None:
        around = self.around(folder)
        return around[0] if around and around[0].folder == folder else None

    def nearest(self, folder: str) -> Package | None:
        return next(iter(self.around(folder)), None)

    def project(self, folder: str) -> Package | None:
        """Like `nearest`, but it looks past a package.json that only sets `type`."""
        around = self.around(folder)
        return next((package for package in around if package.is_project), around[-1] if around else None)

    def around(self, folder: str) -> list[Package]:
        """The packages that hold the folder, nearest first."""
        return inherited(folder, self._around, self._load)

    def declaring(self, folder: str, name: str) -> Package | None:
        """The nearest package around the folder that depends on `name`."""
        return next((package for package in self.around(folder) if name in package.dependencies), None)

    def sibling(self, folder: str, name: str) -> Package | None:
        """The package in this repository that an install would link as `name` for code in the folder."""
        package = self.named(folder, name)
        return package if package and (self.at(package.folder) or self._finder.is_folder(package.folder)) else None

    def _named(self, folder: str, name: str) -> Package | None:
        """Like `sibling`, but a linked folder need not exist. It reads only settings files, so it can be cached."""
        importer = self.declaring(folder, name)
        wanted = importer.wants(name) if importer else ""
        protocol, _, rest = wanted.partition(":")
        around = self.around(folder)
        linked = self.workspaces.linked(folder, name, around[0].name if around else "")
        if linked is None and importer and is_path(wanted):
            linked = join(importer.folder, rest or wanted)
        if linked is not None:
            linked = self._finder.real(linked)
            return self.at(linked) or Package(linked, {"name": name})
        if protocol in ("workspace", "npm") and "@" in rest[1:]:
            name, _, rest = rest.rpartition("@")
        elif protocol == "npm":  # An alias without a range takes any version.
            name, rest = rest, ""
        for root in upwards(folder):
            if members := list(self._called(name, self.workspaces.members(root))):
                wanted = self.workspaces.version_wanted(root, name, rest if protocol == "npm" else wanted)
                return next((member for member in members if self._satisfies(member, wanted)), None)
        # It must be in the repository, so it is listed in some way that is not read here.
        return next(self._called(name, self.workspaces.everywhere()), None) if protocol == "workspace" else None

    def _satisfies(self, package: Package, wanted: str) -> bool:
        version = field(package.manifest, "version", str)
        if "/" in wanted or ":" in wanted:  # Unless it is the workspace protocol, a git or tarball address.
            return wanted.startswith("workspace:")
        if not version or wanted in ("", "*") or wanted.lstrip("^~=") == version:
            return True
        return bool(self._finder.remembered(_is_in_range, f"{version}\0{wanted}".encode(errors="replace")))

    def _called(self, name: str, folders: Folders) -> Iterator[Package]:
        return (package for package in map(self.at, folders.get(name, ())) if package and package.name == name)

    def _load(self, folder: str) -> list[Package]:
        paths = self._finder.settings_named(folder, MANIFESTS)
        manifests = {
            basename(path): manifest for path in paths if (manifest := self._finder.settings(path)) is not None
        }
        if not manifests:
            return []
        # Beside a package.json, a deno.json can still give the package its name and entry points.
        name = next(iter(manifests))
        deno = next((manifests[name] for name in DENO_MANIFESTS if name in manifests), {})
        identity = {key: deno[key] for key in ("name", "version", "exports") if key in deno}
        return [Package(folder, identity | manifests.get("package.json", {}), name)]


def split_name(specifier: str) -> tuple[str, str]:
    """A bare specifier's package name, and the rest with its slash."""
    slash = specifier.find("/", specifier.find("/") + 1 if specifier.startswith("@") else 0)
    return (specifier, "") if slash < 0 else (specifier[:slash], specifier[slash:])


def registry_name(specifier: str) -> tuple[str, str]:
    """Like `split_name`, for a specifier that may have a registry and a version, as `npm:a@1/b` has."""
    name, subpath = split_name(specifier[4:].lstrip("/") if specifier.startswith(("npm:", "jsr:")) else specifier)
    return name[:1] + name[1:].partition("@")[0], subpath


def _names_source(condition: str) -> bool:
    return "source" in condition or condition == "development"


def _is_in_range(version_and_range: bytes) -> bool:
    version, _, wanted = version_and_range.decode().partition("\0")
    try:
        is_tag = nodesemver.valid_range(wanted, loose=True) is None
        return is_tag or bool(nodesemver.satisfies(version, wanted, loose=True))
    except ValueError:
        return True
