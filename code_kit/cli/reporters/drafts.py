"""A drafted config as text and as JSON: its layers, the imports against them, and where it falls short."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from code_kit.cli.reporters.as_json import import_json
from code_kit.cli.reporters.findings import hop_line
from code_kit.cli.reporters.terminal import styled
from code_kit.rules.drafting.draft import Draft
from code_kit.rules.drafting.layer import MAX_SHARE
from code_kit.rules.drafting.package_rules import ORDER_PREFIX
from code_kit.rules.violation import Violation
from code_kit.wording import counted, listed

_PAIRS, _EXAMPLES = 6, 2


def draft_json(draft: Draft) -> dict[str, Any]:
    return {
        "layers": [layer | {"files": draft.sizes[layer["name"]]} for layer in _lowest_first(draft)],
        "files": draft.sizes.total(),
        "unlayered": draft.sizes[None],
        "imports": draft.imports,
        "against": [_against_json(violation) for violation in draft.against],
        "config": draft.document,
    }


def draft_lines(draft: Draft) -> Iterator[str]:
    total = draft.sizes.total()
    if not draft.order:
        yield f"Found no layers in {counted(total, 'source file')}: that takes folders that import each other one way."
        yield "The draft forbids import cycles instead. Draft again when the project has grown."
        return
    files = f"{total - draft.sizes[None]:,} of {counted(total, 'JS or TS file')}"
    yield styled(f"{len(draft.order)} layers hold {files}. From the bottom up:", "bold")
    width = max(map(len, draft.order))
    for layer in _lowest_first(draft):
        name, lower = layer["name"], layer["mayImport"]
        allowed = "all others" if len(lower) == len(draft.order) - 1 > 1 else listed(lower, 12) or "no other layer"
        if types := layer.get("mayImportTypes"):
            allowed += f"; types from {listed(types, 12)}"
        yield f"  {name:{width}}  {counted(draft.sizes[name], 'file'):>12}  {listed(layer['paths'], 3)}"
        yield styled(f"  {'':{width + 14}}  may import {allowed}", "dim")
    for name in draft.order:
        if draft.sizes[name] > MAX_SHARE * total:
            yield f"{name} holds most of the files, and no more of its folders come apart cleanly."
    yield from _other_rule_lines(draft)
    yield ""
    yield from _against_lines(draft)


def _other_rule_lines(draft: Draft) -> Iterator[str]:
    for rule in draft.rules["modules"]:
        but = f" (but not {listed(rule['exclude'], 3)})" if "exclude" in rule else ""
        yield f"Independent of each other: {listed(rule['paths'], 3)}{but}."
    unlayered, *in_layers = draft.rules["forbid"]
    if ordered := [rule["name"].removeprefix(ORDER_PREFIX) for rule in in_layers]:
        yield f"In {listed(ordered, 12)}, the packages that others depend on may not import the rest."
    but = f", except {listed(unlayered['allow'], 3)}" if "allow" in unlayered else ""
    yield f"Code in a layer may not import code in none{but}."
    if loaders := dict.fromkeys(exception["from"] for exception in draft.rules["exceptions"]):
        yield f"Excepted for importing by a pattern: {listed(loaders, 3)}."


def _against_json(violation: Violation) -> dict[str, Any]:
    found = violation.found
    layers = {"fromLayer": found.source_layer, "toLayer": found.target_layer}
    return import_json(found) | {"rule": violation.entry.rule} | layers


def _against_lines(draft: Draft) -> Iterator[str]:
    if not draft.against:
        yield "No import goes against them."
        return
    count = len(draft.against)
    share = f"{count:,} of {counted(draft.imports, 'import')} ({count / draft.imports:.1%})"
    yield styled(f"{share} {'goes' if count == 1 else 'go'} against them:", "bold")
    by_layers = defaultdict(list)
    for violation in draft.against:
        found = violation.found
        layers = f"{found.source_layer} -> {found.target_layer}"
        by_layers[layers if violation.entry.rule == "layer" else "independent packages"].append(found)
    ranked = sorted(by_layers.items(), key=lambda item: -len(item[1]))
    for layers, imports in ranked[:_PAIRS]:
        yield f"  {layers}: {len(imports):,}" + (", such as" if len(imports) > _EXAMPLES else "")
        yield from ("    " + hop_line(found) for found in imports[:_EXAMPLES])
    if others := sum(len(imports) for _, imports in ranked[_PAIRS:]):
        yield f"  and {others:,} between other layers"


def _lowest_first(draft: Draft) -> list[dict[str, Any]]:
    return sorted(draft.document["layers"], key=lambda layer: draft.order.index(layer["name"]))
