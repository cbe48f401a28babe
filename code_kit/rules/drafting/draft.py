"""Turns the parts of a project into layers with names, globs and an order."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from code_kit.analyzer.languages import SOURCES
from code_kit.globs import Globs
from code_kit.index.algorithms.ordering import Pair, importers_first
from code_kit.index.graph.graph import Graph
from code_kit.index.graph.model import Import
from code_kit.paths import below, join, parent
from code_kit.rules.config.model import Config
from code_kit.rules.drafting.layer import MIN_COVERAGE, DraftLayer, either, literal, names_for
from code_kit.rules.drafting.partition import Part, partition
from code_kit.rules.drafting.survey import Survey
from code_kit.rules.rule import Document

# Between two large layers, this few imports are mistakes rather than a dependency.
_LARGE_LAYER, _STRAY_SHARE = 0.1, 0.005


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


def draft_config(graph: Graph, config: Config) -> Draft:
    """Keeps all of `config` but its layers."""
    survey = Survey(graph, config.ignore)
    layers = _named([*survey.suites, *_code_layers(survey)])
    if len(layers) < 2:
        layers = {}
    layer_of = {path: name for name, layer in layers.items() for path in layer.files}
    matching = Config({"layers": [_document(name, layer, []) for name, layer in layers.items()]})
    # Styles, JSON and missing files are no sources, but the layers' globs take them in too.
    others = {target for _, target in survey.imports} - set(survey.files)
    layer_of |= {path: name for path in others if (name := matching.layer_of(path))}
    sizes = Counter(map(layer_of.get, survey.files))
    weights = Counter(
        (source, target)
        for importer, imported in survey.imports
        if (source := layer_of.get(importer)) and (target := layer_of.get(imported)) and source != target
    )
    order = _lowest_first(layers, weights)
    allowed = _allowed(layers, order, weights, sizes)
    forbidden = {(source, target) for source, target in weights if target not in allowed[source]}
    sources = sorted({pair[0] for pair in survey.imports if tuple(map(layer_of.get, pair)) in forbidden})
    against = [
        found._replace(source_layer=ends[0], target_layer=ends[1])
        for found in graph.imports(sources)
        if (ends := (layer_of[found.source], layer_of.get(found.target or ""))) in forbidden
    ]
    document = {"version": 1} | config.document | {"layers": list(_documents(layers, order, allowed))}
    if not layers:  # The one rule that any project can have.
        document.setdefault("cycles", {"why": "In a cycle, some file runs before what it imports is ready."})
    return Draft(document, order, sizes, len(survey.imports), against)


def _code_layers(survey: Survey) -> Iterator[DraftLayer]:
    """A layer comes before those whose globs would also match its files."""
    parts = partition(survey)
    files = defaultdict(list)
    for path in survey.code:
        files[parent(path)].append(path)
    for part in sorted(parts, key=lambda part: (-len(part.folder), part.is_rest)):
        held = [path for folder in sorted(parts[part]) for path in files[folder]]
        if part.role:
            names = [*names_for(part.role), *names_for(join(part.folder, part.role))]
            yield DraftLayer(names, [join(literal(part.folder), f"**/{literal(part.role)}/**")], held)
        elif part.tier:
            children = [child for child in survey.children(part.folder) if survey.below[child] <= parts[part]]
            name = f"{part.tier}-{names_for(part.folder or 'folders')[0]}"
            yield DraftLayer([name], [literal(child) + "/**" for child in children], held)
        elif part.folder and held:
            has_roles = any(other.role and other.folder == part.folder for other in parts)
            exclude = _assets(survey, part.folder) if has_roles else ()
            yield DraftLayer(_names_of_rest(survey, part, held), [literal(part.folder) + "/**"], held, exclude)
        elif len(held) > (1 - MIN_COVERAGE) * len(survey.files):
            # `**` would take in every folder that is added later.
            paths = {literal(path.partition("/")[0]) + "/**" if "/" in path else "*" for path in held}
            yield DraftLayer(_names_of_rest(survey, part, held), sorted(paths), held)


def _assets(survey: Survey, folder: str) -> tuple[str, ...]:
    """A glob for the manifests, styles and the like that lie beside the roles, and that any of them may import."""
    targets = {target for _, target in survey.imports if below(target, folder) and not target.endswith(SOURCES)}
    extensions = {extension for target in targets if (extension := target.rpartition(".")[2]).isalnum()}
    return (f"**/*.{either(extensions)}",) if extensions else ()


def _names_of_rest(survey: Survey, part: Part, held: list[str]) -> list[str]:
    """What is left of a folder keeps its name. If that says nothing, one or two children that fill it lend theirs."""
    own = names_for(part.folder or "root")
    is_divided = len(held) < survey.size(survey.below[part.folder])
    if part.folder and "/" not in part.folder and is_divided and survey.holds_packages(part.folder):
        return ["other-" + own[0]]
    folders = set(map(parent, held))
    sizes = Counter({child: survey.size(survey.below[child] & folders) for child in survey.children(part.folder)})
    for count in (1, 2) if part.folder in ("", "src") else ():
        largest = dict(sizes.most_common(count))
        if sum(largest.values()) >= 0.8 * len(held):
            return ["-and-".join(names_for(child)[0] for child in sorted(largest)), *own]
    return own


def _named(layers: list[DraftLayer]) -> dict[str, DraftLayer]:
    """The largest layers choose their names first."""
    names: dict[int, str] = {}
    for index, layer in sorted(enumerate(layers), key=lambda item: (not item[1].is_tests, -len(item[1].files))):
        choices = [*layer.names, *(f"{layer.names[0]}-{number}" for number in range(2, len(layers) + 2))]
        names[index] = next(name for name in choices if name not in names.values())
    return {names[index]: layer for index, layer in enumerate(layers)}


def _lowest_first(layers: dict[str, DraftLayer], weights: Counter[Pair]) -> list[str]:
    order: list[str] = []
    for is_tests in (False, True):
        names = {name for name, layer in layers.items() if layer.is_tests == is_tests}
        among = {pair: weight for pair, weight in weights.items() if names.issuperset(pair)}
        connected = importers_first(among)[::-1]
        order += [*connected, *sorted(names.difference(connected))]
    return order


def _allowed(
    layers: dict[str, DraftLayer], order: list[str], weights: Counter[Pair], sizes: Counter[str | None]
) -> dict[str, list[str]]:
    """A layer may import those below it that it imports today, and tests may import all."""

    def is_dependency(source: str, target: str) -> bool:
        are_large = min(sizes[source], sizes[target]) >= _LARGE_LAYER * sizes.total()
        stray = _STRAY_SHARE * sum(weights[source, other] for other in order) if are_large else 0
        return weights[source, target] > stray

    return {
        name: [lower for lower in order[:height] if layers[name].is_tests or is_dependency(name, lower)]
        for height, name in enumerate(order)
    }


def _documents(layers: dict[str, DraftLayer], order: list[str], allowed: dict[str, list[str]]) -> Iterator[Document]:
    """Tests first, then from the bottom up. The first match owns a file, so a layer excludes what later ones own."""
    pending = [name for name in layers if layers[name].is_tests] + [name for name in order if not layers[name].is_tests]
    while pending:
        name = pending.pop(0)
        layer, matches = layers[name], Globs(layers[name].paths)
        inner = [layers[later] for later in pending if not layer.is_tests and any(map(matches, layers[later].files))]
        exclude = (*layer.exclude, *(glob for other in inner for glob in other.paths))
        yield _document(name, layer._replace(exclude=exclude), allowed[name])


def _document(name: str, layer: DraftLayer, allowed: list[str]) -> Document:
    exclude = {"exclude": list(layer.exclude)} if layer.exclude else {}
    return {"name": name, "paths": layer.paths, **exclude, "mayImport": allowed}
