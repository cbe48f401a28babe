"""Drafts the rule that closes the way round the layers: a file in no layer may import anything."""

from collections.abc import Iterable

from code_kit.analyzer.languages import SOURCES
from code_kit.paths import parent, upwards
from code_kit.rules.drafting.layer import DraftLayer, either, literal, without_tests
from code_kit.rules.rule import Document

UNLAYERED = "no-code-outside-layers"
_WHY = "No rule holds for a file in no layer. Put its folder in a layer first."


def unlayered_rule(layers: dict[str, DraftLayer], imported: Iterable[str] = ()) -> Document:
    """It allows the files in no layer that are `imported` today, and the folders around them that hold no layer."""
    folders = {parent(path) for layer in layers.values() for path in layer.files}
    layered = {above for folder in folders for above in upwards(folder)}
    rule: Document = {
        "name": UNLAYERED,
        "from": ["layer:*", *without_tests(layers)],
        "to": ["**/*." + either({extension[1:] for extension in SOURCES}), "!layer:*"],
    }
    if allowed := {next(above for above in upwards(path) if parent(above) in layered) for path in imported}:
        rule["allow"] = sorted(map(literal, allowed))
    return rule | {"why": _WHY}
