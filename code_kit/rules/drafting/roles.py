"""Finds the folder names that recur across packages and mean the same in each, such as `client` and `server`."""

from collections import defaultdict

from code_kit.paths import basename, below
from code_kit.rules.drafting.survey import Survey

_MIN_PACKAGES, _MIN_FOLDERS = 2, 3
_MIN_COVERAGE, _MIN_ROLE, _MAJOR_ROLE = 0.75, 0.005, 0.05
_MIN_SPREAD = 0.05
_MAX_ROLES = 5


def find_roles(survey: Survey, folder: str) -> dict[str, set[str]]:
    """The folders of each role, the largest role first; nothing unless a few roles hold most of the code here."""
    owners = defaultdict(list)
    for child in survey.children(folder):
        for inner in survey.children(child):
            owners[basename(inner)].append(inner)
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
