"""The copy of code-kit that a project pins in its package.json. Folders are absolute."""

import contextlib
import os
import sys
from collections.abc import Iterator

from code_kit.documents import field, parse_json
from code_kit.files import read_existing
from code_kit.index.project import Project, on_disk
from code_kit.paths import upwards

LAUNCHER_FOLDER = "node_modules/code-kit/bin/"
LAUNCHER = f"{LAUNCHER_FOLDER}code-kit"
_FIELDS = ("devDependencies", "dependencies", "optionalDependencies")
# A plain version range would name the package `code-kit` of the registry, which may be someone else's program.
_OUR_SOURCES = ("file:", "https:", "npm:@")


def folders_around(project: Project) -> Iterator[str]:
    """From the root up to the top."""
    return (os.path.normpath(on_disk(project.top, folder)) for folder in upwards(project.prefix[:-1]))


def is_installed_in(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, LAUNCHER))


def source_in(folder: str) -> str:
    """Where the folder's package.json gets code-kit from, if it does."""
    sources = (source for name, source in _dependencies(folder) if name == "code-kit")
    return next((source for source in sources if source.startswith(_OUR_SOURCES)), "")


def tarballs(project: Project) -> Iterator[str]:
    """The files from which the project installs code-kit and its platform packages, relative to the root."""
    for folder in folders_around(project):
        for name, source in _dependencies(folder):
            path = os.path.normpath(os.path.join(folder, source.removeprefix("file:")))
            is_ours = name == "code-kit" or name.startswith("code-kit-")
            if is_ours and path.startswith(os.path.join(project.top, "")) and os.path.isfile(path):
                yield project.relative(path)


def _dependencies(folder: str) -> Iterator[tuple[str, str]]:
    with contextlib.suppress(ValueError):
        manifest = parse_json(read_existing(os.path.join(folder, "package.json")) or b"{}")
        for section in _FIELDS:
            listed = field(manifest, section, dict)
            yield from ((name, field(listed, name, str)) for name in listed)


def own_copy_folder(project: Project) -> str | None:
    """The nearest one that has a copy, or else that will have one once its packages are installed."""
    folders = list(folders_around(project))
    return next(filter(is_installed_in, folders), None) or next(filter(source_in, folders), None)


def is_running_from(folder: str) -> bool:
    return os.path.realpath(sys.executable).startswith(os.path.realpath(os.path.join(folder, "node_modules")) + os.sep)
