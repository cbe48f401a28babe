"""The rules that a new config drops or widens."""

from collections.abc import Iterator

from code_kit.globs import Globs
from code_kit.rules.config.model import Config
from code_kit.rules.kinds.registry import all_kinds
from code_kit.rules.strictness import widened_fields


def widenings(old: Config, new: Config) -> list[str]:
    """Each in a sentence. It goes by the two configs alone, so it also lists room that no import uses yet."""
    found = [f"Layer {name} is gone." for name in old.layers if name not in new.layers]
    found += _taken_over(old, new)
    for kind in old.kinds:
        found += kind.widenings(type(kind)(new.document, new.layers))
    of_kinds = {"layers", *(key for kind in all_kinds() for key in kind.schema)}
    others = [key for key in old.document | new.document if key not in of_kinds]
    if old.has_import_rules or old.has_lead:
        found += (f"The config {change}." for change in widened_fields(old.document, new.document, others))
    return found


def _taken_over(old: Config, new: Config) -> Iterator[str]:
    """The first layer that matches owns a file, so a new glob or a new order can move files under other rules."""
    old_order, order = list(old.layers), list(new.layers)
    for position, (name, layer) in enumerate(new.layers.items()):
        for later in (later for later in order[position + 1 :] if later in old.layers):
            globs = set(layer.paths.patterns)
            if (
                name in old_order[: old_order.index(later)]
                and layer.exclude.patterns == old.layers[name].exclude.patterns
            ):
                globs -= set(old.layers[name].paths.patterns)
            theirs = old.layers[later].paths.folders()
            if any(
                one.startswith(other) or other.startswith(one) for one in Globs(globs).folders() for other in theirs
            ):
                yield f"Layer {name} may take files from layer {later}."
