"""The projects of an Nx workspace, as its project.json and package.json files give them."""

from typing import NamedTuple

from code_kit.analyzer.resolution.finder import Finder
from code_kit.analyzer.resolution.packages import Packages
from code_kit.documents import field, strings
from code_kit.paths import basename, below, join, parent, upwards
from code_kit.rules.importing.reading import ToolFile
from code_kit.rules.rule import Document


class NxProject(NamedTuple):
    folder: str
    tags: list[str]
    is_importable: bool
    """False for an app or its end-to-end tests."""

    @property
    def tag(self) -> str:
        """The tag that the draft gives to its files."""
        return f"project:{self.folder or '.'}"


def nx_projects(file: ToolFile) -> list[NxProject]:
    project, paths = file.tree.project, set(file.tree.files())
    members = Packages(Finder(file.tree)).workspaces.members(project.from_top(""))
    member_folders = {project.from_root(folder) for folders in members.values() for folder in folders}
    found = []
    for folder in sorted({parent(path) for path in paths if basename(path) in ("project.json", "package.json")}):
        manifest = file.settings(join(folder, "package.json"))
        if join(folder, "project.json") in paths or "nx" in manifest or folder in member_folders:
            own, in_manifest = file.settings(join(folder, "project.json")), field(manifest, "nx", dict)
            tags = strings(field(own, "tags", list) + field(in_manifest, "tags", list))
            kind = field(in_manifest | own, "projectType", str)
            found.append(NxProject(folder, tags, _is_importable(kind, manifest, folder, paths)))
    return found


def layout_folders(file: ToolFile) -> list[str]:
    """Those in which nx.json says that libraries and apps are."""
    settings = next(filter(None, (file.settings(join(folder, "nx.json")) for folder in upwards(file.folder))), {})
    layout = settings.get("workspaceLayout", {"libsDir": "libs", "appsDir": "apps"})
    return [folder for key in ("libsDir", "appsDir") if (folder := field(layout, key, str))]


def project_tags(projects: list[NxProject]) -> dict[str, list[str]]:
    """A file belongs to the nearest project."""
    return {
        project.tag: [
            project.folder or "**",
            *(f"!{inner.folder}" for inner in projects if below(inner.folder, project.folder)),
        ]
        for project in projects
    }


def _is_importable(kind: str, manifest: Document, folder: str, paths: set[str]) -> bool:
    def has(*names: str) -> bool:
        return any(join(folder, name) in paths for name in names)

    if has("module-federation.config.js", "module-federation.config.ts"):
        return True
    if kind:
        return kind == "library"
    if has("tsconfig.lib.json", "tsconfig.app.json"):
        return has("tsconfig.lib.json")
    return not manifest or bool(manifest.keys() & {"exports", "main", "module", "bin"})
