"""Drafts the rules between the packages of one layer, such as the apps."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from code_kit.index.algorithms.ordering import Pair
from code_kit.paths import parent, upwards
from code_kit.rules.drafting.layer import MAX_SHARED, STRAY_IMPORTS, DraftLayer, literal, without_tests
from code_kit.rules.drafting.survey import Survey
from code_kit.rules.rule import Document

ORDER_PREFIX = "package-order-in-"
_WHY_INDEPENDENT = "These packages do not depend on each other. What two of them need belongs in a layer below."
_WHY_ORDERED = "Other packages of the layer depend on these."


class PackageRules:
    def __init__(self, survey: Survey, layers: dict[str, DraftLayer]) -> None:
        self._layers = layers
        folder_of = {path: parent(path) for path in {*survey.files, *(target for _, target in survey.imports)}}
        self._folders = {above for folder in set(folder_of.values()) for above in upwards(folder) if above}
        self._uses = _uses(survey, folder_of)
        self._packages_in = {
            name: packages
            for name, layer in layers.items()
            if not layer.is_tests
            and len(packages := {survey.package_of.get(folder_of[path], "") for path in layer.files} - {""}) > 1
        }

    def modules(self) -> Iterator[Document]:
        """The packages that no other of their layer depends on are independent."""
        for name, packages in self._packages_in.items():
            # A wildcard also covers the packages that are added later.
            holders = set(map(parent, packages))
            siblings = {folder for folder in self._folders if parent(folder) in holders}
            shared = self._shared(siblings)
            if "" not in holders and len(shared) <= MAX_SHARED * len(siblings) and shared.isdisjoint(holders):
                rule = {"paths": [holder + "/*" for holder in _globs(holders)]}
                if shared:
                    rule["exclude"] = _globs(shared)
            elif not self._layers[name].is_across_packages and len(free := packages - self._shared(packages)) > 1:
                rule = {"paths": _globs(free)}
            else:
                continue
            yield rule | {"independent": True, "why": _WHY_INDEPENDENT}

    def forbid(self) -> Iterator[Document]:
        """The packages that others of their layer depend on do not import the rest of it."""
        for name, packages in self._packages_in.items():
            if not self._layers[name].is_across_packages and (shared := self._shared(packages)) and shared != packages:
                yield {
                    "name": ORDER_PREFIX + name,
                    "from": [*_globs(shared), *without_tests(self._layers)],
                    "to": [f"layer:{literal(name)}", *("!" + glob for glob in _globs(shared))],
                    "why": _WHY_ORDERED,
                }

    def _shared(self, modules: set[str]) -> set[str]:
        """Those that another of them uses too much for a mistake."""
        around = cache(lambda folder: modules.intersection(upwards(folder)))
        used: Counter[str] = Counter()
        for (source, target), weight in self._uses.items():
            if around(source) - around(target):
                used.update(dict.fromkeys(around(target) - around(source), weight))
        return {module for module, count in used.items() if count > STRAY_IMPORTS}


def _uses(survey: Survey, folder_of: dict[str, str]) -> Counter[Pair]:
    """How much each folder uses those of other packages.

    What a manifest lists, what a test imports and what is no code is never taken for a mistake.
    """
    code, certain = set(survey.code), STRAY_IMPORTS + 1
    uses = Counter(dict.fromkeys(survey.declared, certain))
    for source, target in survey.imports:
        pair = folder_of[source], folder_of[target]
        if (package := survey.package_of.get(pair[0])) is None or package != survey.package_of.get(pair[1]):
            uses[pair] += 1 if source in code and target in code else certain
    return uses


def _globs(folders: set[str]) -> list[str]:
    return list(map(literal, sorted(folders)))
