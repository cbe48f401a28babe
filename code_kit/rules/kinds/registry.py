"""The kinds of rule. Nothing else lists them."""

import sys

from code_kit.index import identity
from code_kit.rules.kinds.cycles import Cycles
from code_kit.rules.kinds.forbid.kind import Forbid
from code_kit.rules.kinds.kind import RuleKind
from code_kit.rules.kinds.layers import Layers
from code_kit.rules.kinds.modules import Modules
from code_kit.rules.kinds.packages import DeniedPackages
from code_kit.rules.kinds.reach import Reach
from code_kit.rules.kinds.undeclared import UndeclaredPackages
from code_kit.rules.kinds.unreachable import Unreachable

KINDS: dict[str, type[RuleKind]] = {
    kind.name: kind
    for kind in (Layers, DeniedPackages, Modules, Reach, Cycles, Forbid, UndeclaredPackages, Unreachable)
}


def register(kind: type[RuleKind]) -> type[RuleKind]:
    """Adds a kind that is defined outside this package. It may be used as a decorator."""
    KINDS[kind.name] = kind
    identity.extensions.append(sys.modules[kind.__module__].__file__ or "")
    return kind
