"""The kinds of rule. Nothing else lists them."""

import sys
from collections.abc import Collection
from importlib import import_module

from code_kit.index import identity
from code_kit.rules.kinds.kind import RuleKind

# By name, the module and the class. A run imports only those of which the config has rules.
_BUILT_IN = {
    "layer": ("layers", "Layers"),
    "package": ("packages", "DeniedPackages"),
    "module": ("modules", "Modules"),
    "reach": ("reach", "Reach"),
    "cycle": ("cycles", "Cycles"),
    "forbid": ("forbid.kind", "Forbid"),
    "undeclared": ("undeclared", "UndeclaredPackages"),
    "unreachable": ("unreachable", "Unreachable"),
}
_known: dict[str, type[RuleKind] | None] = dict.fromkeys(_BUILT_IN)


def kind_names() -> Collection[str]:
    return _known.keys()


def kind_named(name: str) -> type[RuleKind]:
    if not (kind := _known[name]):
        module, attribute = _BUILT_IN[name]
        kind = _known[name] = getattr(import_module(f"{__package__}.{module}"), attribute)
    return kind


def all_kinds() -> list[type[RuleKind]]:
    return list(map(kind_named, _known))


def register(kind: type[RuleKind]) -> type[RuleKind]:
    """Adds a kind that is defined outside this package. It may be used as a decorator."""
    _known[kind.name] = kind
    identity.extensions.append(sys.modules[kind.__module__].__file__ or "")
    return kind
