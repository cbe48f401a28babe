"""The packages that the manifests list which a package manager's command would change."""

import os
from fnmatch import fnmatchcase

from code_kit.analyzer.resolution.finder import Finder
from code_kit.analyzer.resolution.packages import Package
from code_kit.analyzer.resolution.workspaces import Workspaces
from code_kit.globs import Globs
from code_kit.index.project import locate
from code_kit.index.snapshots.worktree import working_tree
from code_kit.paths import join, upwards


def listed_by_all(cwd: str, selectors: list[str]) -> set[str]:
    """For the workspace members that the selectors pick, or without any, for the nearest package.json."""
    if not os.path.isdir(cwd):
        return set()
    project = locate(cwd)
    finder, here = Finder(working_tree(project)), project.from_top(project.relative(cwd))

    def package_in(folder: str) -> Package:
        return Package(folder, finder.settings(join(folder, "package.json")) or {})

    if selectors:
        workspaces = Workspaces(finder)
        root = next(filter(workspaces.members, upwards(here)), here)
        folders = {root, *(folder for named in workspaces.members(root).values() for folder in named)}
        packages = _selected(selectors, list(map(package_in, folders)), root, here)
    else:
        nearest = (it for it in upwards(here) if os.path.exists(os.path.join(project.top, it, "package.json")))
        packages = [package_in(next(nearest, here))]
    return set.intersection(*(set(package.dependencies) for package in packages)) if packages else set()


def _selected(selectors: list[str], packages: list[Package], root: str, here: str) -> list[Package]:
    def matches(selector: str, package: Package) -> bool:
        path = selector[1:-1] if selector.startswith("{") else selector
        if selector == "/":
            return package.folder == root
        if _needs_manager(selector):
            return package.folder != root
        if selector.startswith((".", "{")):
            return Globs([join(here, path)], below=False)(package.folder)
        is_named = any(fnmatchcase(name, selector) for name in (package.name, package.name.rpartition("/")[2]))
        return is_named and (package.folder != root or "*" not in selector)

    wanted = [selector for selector in selectors if not selector.startswith("!")] or ["**"]
    unwanted = [selector[1:] for selector in selectors if selector.startswith("!") and not _needs_manager(selector)]
    picked = [package for package in packages if any(matches(selector, package) for selector in wanted)]
    return [package for package in picked if not any(matches(selector, package) for selector in unwanted)]


def _needs_manager(selector: str) -> bool:
    """Whether it picks by dependencies, by git's history or by a variable. Then it may pick any member."""
    return any(mark in selector for mark in ("...", "[", "$", "`"))
