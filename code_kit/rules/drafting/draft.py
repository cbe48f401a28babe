"""Turns the pieces of a project into layers with names, globs and an order."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from code_kit.analyzer.languages import SOURCES
from code_kit.globs import Globs
from code_kit.index.algorithms.ordering import Pair, importers_first
from code_kit.index.graph.graph import Import, batches, marks
from code_kit.index.graph.indexed import IndexedGraph
from code_kit.paths import below, join, parent
from code_kit.rules.config.model import Config
from code_kit.rules.drafting.carving import Piece, carve
from code_kit.rules.drafting.plan import MIN_COVERAGE, Plan, either, literal, names_for
from code_kit.rules.drafting.survey import Survey
from code_kit.rules.rule import Document

# Between two large layers, this few imports are slips rather than a dependency.
_LARGE_LAYER, _SLIPS = 0.1, 0.005


class Draft(NamedTuple):
    document: Document
    order: list[str]
    """The layers, each after all that it may import."""
    sizes: Counter[str | None]
    """The files of each layer, and of none."""
    imports: int
    """All within the project."""
    against: list[Import]
    """Those that the layers forbid, with the drafted layers at their ends."""


def draft_config(graph: IndexedGraph, config: Config) -> Draft:
    """Keeps all of `config` but its layers."""
    survey = Survey(graph, config.ignore)
    plans = _named([*survey.suites, *_plans(survey)])
    if len(plans) < 2:
        plans = {}
    layer_of = {path: name for name, plan in plans.items() for path in plan.files}
    matching = Config({"layers": [_layer(name, plan, []) for name, plan in plans.items()]})
    # Styles, JSON and missing files are no sources, but the layers' globs take them in too.
    others = {target for _, target in survey.imports} - set(survey.files)
    layer_of |= {path: layer for path in others if (layer := matching.layer_of(path))}
    sizes = Counter(map(layer_of.get, survey.files))
    weights = Counter(
        (source, target)
        for importer, imported in survey.imports
        if (source := layer_of.get(importer)) and (target := layer_of.get(imported)) and source != target
    )
    order = _lowest_first(plans, weights)
    allowed = _allowed(plans, order, weights, sizes)
    forbidden = {(source, target) for source, target in weights if target not in allowed[source]}
    sources = sorted({pair[0] for pair in survey.imports if tuple(map(layer_of.get, pair)) in forbidden})
    against = [
        found._replace(source_layer=layers[0], target_layer=layers[1])
        for batch in batches(sources)
        for found in graph.imports(f"source IN ({marks(batch)})", batch)
        if (layers := (layer_of[found.source], layer_of.get(found.target or ""))) in forbidden
    ]
    document = {"version": 1} | config.document | {"layers": list(_layers(plans, order, allowed))}
    if not plans:  # The one rule that any project can have.
        document.setdefault("cycles", {"why": "In a cycle, some file runs before what it imports is ready."})
    return Draft(document, order, sizes, len(survey.imports), against)


def _plans(survey: Survey) -> Iterator[Plan]:
    """A plan comes before those whose globs would also match its files."""
    pieces = carve(survey)
    files = defaultdict(list)
    for path in survey.code:
        files[parent(path)].append(path)
    for piece in sorted(pieces, key=lambda piece: (-len(piece.folder), piece.is_rest)):
        held = [path for folder in sorted(pieces[piece]) for path in files[folder]]
        if piece.role:
            names = [*names_for(piece.role), *names_for(join(piece.folder, piece.role))]
            yield Plan(names, [join(literal(piece.folder), f"**/{literal(piece.role)}/**")], held)
        elif piece.tier:
            children = [child for child in survey.children(piece.folder) if survey.below[child] <= pieces[piece]]
            name = f"{piece.tier}-{names_for(piece.folder or 'folders')[0]}"
            yield Plan([name], [literal(child) + "/**" for child in children], held)
        elif piece.folder and held:
            has_roles = any(other.role and other.folder == piece.folder for other in pieces)
            exclude = _assets(survey, piece.folder) if has_roles else ()
            yield Plan(_names_of_rest(survey, piece, held), [literal(piece.folder) + "/**"], held, exclude)
        elif len(held) > (1 - MIN_COVERAGE) * len(survey.files):
            # `**` would take in every folder that is added later.
            paths = {literal(path.partition("/")[0]) + "/**" if "/" in path else "*" for path in held}
            yield Plan(_names_of_rest(survey, piece, held), sorted(paths), held)


def _assets(survey: Survey, folder: str) -> tuple[str, ...]:
    """A glob for the manifests, styles and the like that lie beside the roles, and that any of them may import."""
    targets = {target for _, target in survey.imports if below(target, folder) and not target.endswith(SOURCES)}
    extensions = {extension for target in targets if (extension := target.rpartition(".")[2]).isalnum()}
    return (f"**/*.{either(extensions)}",) if extensions else ()


def _names_of_rest(survey: Survey, piece: Piece, held: list[str]) -> list[str]:
    """What is left of a folder keeps its name. If that says nothing, one or two children that fill it lend theirs."""
    own = names_for(piece.folder or "root")
    is_divided = len(held) < survey.size(survey.below[piece.folder])
    if piece.folder and "/" not in piece.folder and is_divided and survey.holds_packages(piece.folder):
        return ["other-" + own[0]]
    folders = set(map(parent, held))
    sizes = Counter({child: survey.size(survey.below[child] & folders) for child in survey.children(piece.folder)})
    for count in (1, 2) if piece.folder in ("", "src") else ():
        largest = dict(sizes.most_common(count))
        if sum(largest.values()) >= 0.8 * len(held):
            return ["-and-".join(names_for(child)[0] for child in sorted(largest)), *own]
    return own


def _named(plans: list[Plan]) -> dict[str, Plan]:
    """The largest plans choose their names first."""
    names: dict[int, str] = {}
    for index, plan in sorted(enumerate(plans), key=lambda item: (not item[1].is_tests, -len(item[1].files))):
        choices = [*plan.names, *(f"{plan.names[0]}-{number}" for number in range(2, len(plans) + 2))]
        names[index] = next(name for name in choices if name not in names.values())
    return {names[index]: plan for index, plan in enumerate(plans)}


def _lowest_first(plans: dict[str, Plan], weights: Counter[Pair]) -> list[str]:
    order: list[str] = []
    for is_tests in (False, True):
        names = {name for name, plan in plans.items() if plan.is_tests == is_tests}
        among = {pair: weight for pair, weight in weights.items() if names.issuperset(pair)}
        connected = importers_first(among)[::-1]
        order += [*connected, *sorted(names.difference(connected))]
    return order


def _allowed(
    plans: dict[str, Plan], order: list[str], weights: Counter[Pair], sizes: Counter[str | None]
) -> dict[str, list[str]]:
    """A layer may import those below it that it imports today, and tests may import all."""

    def is_dependency(source: str, target: str) -> bool:
        are_large = min(sizes[source], sizes[target]) >= _LARGE_LAYER * sizes.total()
        outgoing = sum(weights[source, other] for other in order)
        return weights[source, target] > _SLIPS * outgoing * are_large

    return {
        name: [lower for lower in order[:height] if plans[name].is_tests or is_dependency(name, lower)]
        for height, name in enumerate(order)
    }


def _layers(plans: dict[str, Plan], order: list[str], allowed: dict[str, list[str]]) -> Iterator[Document]:
    """Tests first, then from the bottom up. The first match owns a file, so a layer excludes what later ones own."""
    pending = [name for name in plans if plans[name].is_tests] + [name for name in order if not plans[name].is_tests]
    while pending:
        name = pending.pop(0)
        plan, matches = plans[name], Globs(plans[name].paths)
        inner = [plans[later] for later in pending if not plan.is_tests and any(map(matches, plans[later].files))]
        exclude = (*plan.exclude, *(glob for other in inner for glob in other.paths))
        yield _layer(name, plan._replace(exclude=exclude), allowed[name])


def _layer(name: str, plan: Plan, allowed: list[str]) -> Document:
    exclude = {"exclude": list(plan.exclude)} if plan.exclude else {}
    return {"name": name, "paths": plan.paths, **exclude, "mayImport": allowed}
