"""Finds the folder names that recur across packages and mean the same in each, such as `client` and `server`."""

from collections import defaultdict

from code_kit.paths import basename, below
from code_kit.rules.drafting.layer import STRAY_IMPORTS
from code_kit.rules.drafting.survey import Survey

_MIN_PACKAGES, _MIN_FOLDERS = 2, 3
_MIN_COVERAGE, _MIN_ROLE, _MAJOR_ROLE = 0.75, 0.005, 0.05
_MIN_SPREAD = 0.05
_MAX_ROLES = 5


def find_roles(survey: Survey, folder: str) -> dict[str, set[str]]:
    """The folders of each role, the largest role first; nothing unless a few roles hold most of the code here."""
    if survey.holds_packages(folder) and not _packages_import_each_other(survey, folder):
        return {}  # Separate apps may have the same folders, but no folder of one is below a folder of another.
    owners = _inner_folders(survey, folder)
    total = survey.size(survey.below[folder])
    sizes = {name: sum(survey.size(survey.below[place]) for place in places) for name, places in owners.items()}
    least = _MIN_PACKAGES if survey.holds_packages(folder) else _MIN_FOLDERS
    needed = max(least, _MIN_SPREAD * len(survey.children(folder)))
    names = [name for name in sizes if len(owners[name]) >= needed and sizes[name] >= _MIN_ROLE * total]
    names = sorted(names, key=lambda name: (-sizes[name], name))[:_MAX_ROLES]
    if sum(sizes[name] >= _MAJOR_ROLE * total for name in names) < 2:
        return {}
    roles: dict[str, set[str]] = {name: set() for name in names}
    for inner in survey.below[folder]:
        steps = (below(inner, folder) or "").split("/")
        if role := next((name for name in names if name in steps), None):
            roles[role].add(inner)
    return roles if sum(map(survey.size, roles.values())) >= _MIN_COVERAGE * total else {}


def find_minor_roles(survey: Survey, folder: str, left: set[str]) -> dict[str, set[str]]:
    """The folders of each name that still recurs among those `left` when the roles are out."""
    least = _MIN_ROLE * survey.size(survey.below[folder])
    roles = {
        name: {inner for inner in left if name in (below(inner, folder) or "").split("/")}
        for name, places in _inner_folders(survey, folder).items()
        if sum(not left.isdisjoint(survey.below[place]) for place in places) >= _MIN_FOLDERS
    }
    return {name: folders for name, folders in roles.items() if survey.size(folders) >= least}


def _packages_import_each_other(survey: Survey, folder: str) -> bool:
    package_of = {inner: survey.package_of.get(inner) for inner in survey.below[folder]}
    inside = (pair for pair in survey.weights if pair[0] in package_of and pair[1] in package_of)
    return sum(survey.weights[pair] for pair in inside if package_of[pair[0]] != package_of[pair[1]]) > STRAY_IMPORTS


def _inner_folders(survey: Survey, folder: str) -> dict[str, list[str]]:
    """The folders two steps down, by name."""
    owners = defaultdict(list)
    for child in survey.children(folder):
        for inner in survey.children(child):
            owners[basename(inner)].append(inner)
    return owners
