"""Gives the parts of a project their names and globs."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from code_kit.paths import basename, below, join, parent
from code_kit.rules.drafting.layer import DraftLayer, Part, Parts, either, literal, names_for
from code_kit.rules.drafting.survey import Survey

_MOST = 0.75


def named_layers(survey: Survey, parts: Parts) -> dict[str, DraftLayer]:
    """A layer comes before those whose globs would also match its files. The largest choose their names first."""
    layers = [*survey.suites, *_code_layers(survey, parts)]
    names: dict[int, str] = {}
    for index, layer in sorted(enumerate(layers), key=lambda item: (not item[1].is_tests, -len(item[1].files))):
        choices = [*layer.names, *(f"{layer.names[0]}-{number}" for number in range(2, len(layers) + 2))]
        names[index] = next(name for name in choices if name not in names.values())
    return {names[index]: layer for index, layer in enumerate(layers)}


def _code_layers(survey: Survey, parts: Parts) -> Iterator[DraftLayer]:
    files = defaultdict(list)
    for path in survey.code:
        files[parent(path)].append(path)
    divided_by_role = {part.folder for part in parts if part.role}
    for part in sorted(parts, key=lambda part: (not part.tier, -len(part.folder), part.is_rest)):
        held = [path for folder in sorted(parts[part]) for path in files[folder]]
        if part.role:
            names = [*names_for(part.role), *names_for(join(part.folder, part.role))]
            paths = [join(literal(part.folder), f"**/{literal(part.role)}/**")]
        elif part.tier:
            folders = list(_whole_folders(survey, part.folder, parts[part]))
            names = _names_of_tier(survey, part, folders)
            paths = [literal(folder) + "/**" for folder in folders]
        elif part.folder and part.folder in divided_by_role:
            names, paths = [f"rest-of-{names_for(part.folder)[0]}"], [literal(part.folder) + "/**"]
        elif part.folder:
            names, paths = _names_of_rest(survey, part, held), [literal(part.folder) + "/**"]
        elif survey.is_left_over(parts):
            continue
        else:
            # `**` would take in every folder that is added later.
            paths = sorted({literal(path.partition("/")[0]) + "/**" for path in held if "/" in path})
            if extensions := {basename(path).rpartition(".")[2] for path in files[""]}:
                paths.insert(0, "*." + either(extensions))
            names = _names_of_rest(survey, part, held)
        yield DraftLayer(names, paths, held, is_across_packages=part.folder in divided_by_role)


def _whole_folders(survey: Survey, folder: str, held: set[str]) -> Iterator[str]:
    """The outermost folders below one whose code is all held."""
    for child in survey.children(folder):
        if survey.below[child] <= held:
            yield child
        elif not held.isdisjoint(survey.below[child]):
            yield from _whole_folders(survey, child, held)


def _names_of_tier(survey: Survey, part: Part, folders: list[str]) -> list[str]:
    """After its folders, if they are few or one outweighs the others. Else after its place, as in `base-packages`."""
    place, dash, number = part.tier.partition("-")
    by_place = f"{place}-{names_for(part.folder or 'folders')[0]}{dash}{number}"
    if len(folders) <= 2:
        return [_joined(folders), by_place]
    sizes = Counter({folder: survey.size(survey.below[folder]) for folder in folders})
    ((largest, size),) = sizes.most_common(1)
    return [_joined([largest, "others"]), by_place] if size >= _MOST * sizes.total() else [by_place]


def _names_of_rest(survey: Survey, part: Part, held: list[str]) -> list[str]:
    """What is left of a folder keeps its name. If that says nothing, one or two children that fill it lend theirs."""
    own = names_for(part.folder or "root")
    folders = set(map(parent, held))
    if (package := survey.package_of.get(min(folders))) and below(part.folder, package):
        own = own[1:] or own  # `web-app` says more than `app`.
    sizes = Counter({child: survey.size(survey.below[child] & folders) for child in survey.children(part.folder)})
    for count in (1, 2) if part.folder in ("", "src") else ():
        largest = dict(sizes.most_common(count))
        if sum(largest.values()) >= _MOST * len(held):
            return [_joined(sorted(largest)), *own]
    return own


def _joined(folders: list[str]) -> str:
    return "-and-".join(names_for(folder)[0] for folder in folders)
