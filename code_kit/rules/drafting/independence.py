"""Drafts the rules that keep the apps, or the packages that share a layer, from importing each other."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from code_kit.paths import parent, upwards
from code_kit.rules.drafting.layer import MAX_SHARED, STRAY_IMPORTS, DraftLayer, literal
from code_kit.rules.drafting.survey import Survey
from code_kit.rules.rule import Document

_WHY = "These packages do not depend on each other. What two of them need belongs in a layer below."


def independence_rules(survey: Survey, layers: Iterable[DraftLayer]) -> list[Document]:
    """One for each layer of several packages. It leaves out those that the others depend on."""
    folder_of = {path: parent(path) for path in {*survey.files, *(target for _, target in survey.imports)}}
    folders = {above for folder in set(folder_of.values()) for above in upwards(folder) if above}
    uses = _uses(survey, folder_of)
    rules: list[Document] = []
    for layer in layers:
        packages = {survey.package_of.get(folder_of[path], "") for path in layer.files} - {""}
        if len(packages) < 2 or layer.is_tests:
            continue
        # A wildcard also covers the packages that are added later.
        holders = set(map(parent, packages))
        siblings = {folder for folder in folders if parent(folder) in holders}
        shared = _shared(siblings, uses)
        if "" not in holders and len(shared) <= MAX_SHARED * len(siblings) and shared.isdisjoint(holders):
            rule = {"paths": [literal(holder) + "/*" for holder in sorted(holders)]}
            if shared:
                rule["exclude"] = list(map(literal, sorted(shared)))
        elif not layer.is_across_packages and len(independent := packages - _shared(packages, uses)) > 1:
            rule = {"paths": list(map(literal, sorted(independent)))}
        else:
            continue
        if (whole := rule | {"independent": True, "why": _WHY}) not in rules:
            rules.append(whole)
    return rules


def _uses(survey: Survey, folder_of: dict[str, str]) -> Counter[tuple[str, str]]:
    """How much each folder uses another. What a manifest lists, a test imports, or is no code, is never a mistake."""
    code, certain = set(survey.code), STRAY_IMPORTS + 1
    uses = Counter(dict.fromkeys(survey.declared, certain))
    for source, target in survey.imports:
        if folder_of[source] != folder_of[target]:
            uses[folder_of[source], folder_of[target]] += 1 if source in code and target in code else certain
    return uses


def _shared(modules: set[str], uses: Counter[tuple[str, str]]) -> set[str]:
    """Those that another of them uses too much for a mistake."""
    around = cache(lambda folder: modules.intersection(upwards(folder)))
    used: Counter[str] = Counter()
    for (source, target), weight in uses.items():
        if around(source) - around(target):
            used.update(dict.fromkeys(around(target) - around(source), weight))
    return {module for module, count in used.items() if count > STRAY_IMPORTS}
