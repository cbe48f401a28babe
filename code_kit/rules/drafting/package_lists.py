"""Decides which folders of packages stay one layer, and takes the others apart."""

from code_kit.index.algorithms.traversal import tangles
from code_kit.paths import parent
from code_kit.rules.drafting.dependencies import between_parts
from code_kit.rules.drafting.layer import MAX_SHARE, MAX_SHARED, Part, Parts
from code_kit.rules.drafting.survey import Survey

_LARGE_FOLDER = 0.25


def with_packages_apart(survey: Survey, parts: Parts) -> Parts:
    parts = {part: folders for part, folders in parts.items() if folders}
    while lists := _to_divide(survey, parts):
        for part in lists:
            parts |= _children(survey, part, parts.pop(part))
    return parts


def _to_divide(survey: Survey, parts: Parts) -> list[Part]:
    """The folders of packages that will not do as one layer. Others do, such as `apps`, or the group `libs/shop`."""
    between = between_parts(survey, parts)
    used = between.used()
    lists = {
        part: children
        for part, folders in parts.items()
        if survey.is_package_list(part, parts) and (children := _children(survey, part, folders))
    }

    def needs_layers(part: Part) -> bool:
        share = survey.size(parts[part]) / len(survey.files)
        is_group = "/" in part.folder and survey.holds_packages(parent(part.folder))
        if share > MAX_SHARE or (part.key in used and not is_group):
            return True
        if share <= _LARGE_FOLDER:
            return False
        shared = between_parts(survey, lists[part]).used()
        return part.key in used or len(shared) > MAX_SHARED * len(lists[part])

    # Dividing the smallest folder of a tangle may spare the others.
    by_key = {part.key: part for part in sorted(lists, key=lambda part: survey.size(parts[part]))}
    tangled = map(set, tangles(between.needed | (between.frequent() & between.downward()) | between.upward_by_design()))
    smallest = (next((by_key[key] for key in by_key if key in tangle), None) for tangle in tangled)
    return list(filter(needs_layers, lists)) or [part for part in smallest if part]


def _children(survey: Survey, part: Part, folders: set[str]) -> Parts:
    """The files that lie between the packages, which are mostly settings, are left out."""
    return {Part(child): held for child in survey.children(part.folder) if (held := survey.below[child] & folders)}
