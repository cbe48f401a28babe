"""Which imports a search for cycles follows."""

from collections.abc import Collection
from typing import NamedTuple

from code_kit.analyzer.loads import EAGER, IF_USED, LAZY, NEVER
from code_kit.index.graph import where
from code_kit.index.graph.model import Import

EVERY_WAY = (EAGER, LAZY, NEVER)


class Followed(NamedTuple):
    loads: tuple[str, ...] = (EAGER,)
    with_type_only: bool = True

    @classmethod
    def of(cls, loads: Collection[str], *, with_type_only: bool = True) -> Followed:
        """Equal for all the ways to say the same."""
        return cls(tuple(way for way in EVERY_WAY if way in loads), with_type_only or NEVER not in loads)

    @property
    def takes_types(self) -> bool:
        return NEVER in self.loads and self.with_type_only

    def takes(self, found: Import) -> bool:
        return (self.with_type_only or not found.type_only) and (self.loads == EVERY_WAY or found.loads in self.loads)

    def written(self) -> list[where.Condition]:
        """At least those imports. It parses nothing."""
        conditions = [] if self.with_type_only else [where.Condition("NOT type_only")]
        if self.loads != EVERY_WAY:
            in_doubt = [] if self.loads == (LAZY,) else [IF_USED]
            conditions.append(_among("provisional_loads", [*self.loads, *in_doubt]))
        return conditions

    def settled(self) -> list[where.Condition]:
        """What `written` leaves to ask: whether the compiler drops a statement."""
        return [] if self.loads == EVERY_WAY else [_among(where.LOADS, self.loads)]


def _among(column: str, values: Collection[str]) -> where.Condition:
    return where.Condition(f"{column} IN ({', '.join('?' * len(values))})", tuple(values))
