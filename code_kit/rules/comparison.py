"""What a draft would change: in the config, in who owns each file and which layer holds it, and in the violations."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from code_kit.index.session import Index
from code_kit.index.snapshots.listing import Listing
from code_kit.rules.baseline import Baseline
from code_kit.rules.config import Config
from code_kit.rules.report import report_on
from code_kit.rules.team.places import places_of
from code_kit.rules.violation import Violation

# The fields whose items are matched by a key: what an item is called, and that key.
_ITEMS = {
    "lanes": ("lane", ""),
    "layers": ("layer", "name"),
    "checks": ("check", "name"),
    "protected": ("protected", "glob"),
}
_FIRST_MATCH_WINS = ("lanes", "layers")


class Difference(NamedTuple):
    """None stands for a value that is not there."""

    subject: str
    field: str
    before: Any
    after: Any


class Move(NamedTuple):
    kind: str
    """`owner` or `layer`."""
    before: str | None
    after: str | None
    files: list[str]


def differences(live: Config, draft: Config) -> Iterator[Difference]:
    for key in live.document | draft.document:
        before, after = live.document.get(key), draft.document.get(key)
        if key in _ITEMS:
            noun, name_key = _ITEMS[key]
            old, new = _by_name(before, name_key), _by_name(after, name_key)
            for name in old | new:
                yield from _within(f"{noun} {name}", "", old.get(name), new.get(name))
            orders = [[name for name in names if name in old and name in new] for names in (old, new)]
            if key in _FIRST_MATCH_WINS and orders[0] != orders[1]:
                yield Difference(key, "order", *(", ".join(order) for order in orders))
        elif key != "$schema":
            yield from _within(key, "", before, after)


def moves(snapshot: Listing, live: Config, draft: Config) -> list[Move]:
    project = snapshot.project
    paths = [project.from_root(path) for path in snapshot.below(project.prefix)]
    files: dict[tuple[str, str | None, str | None], list[str]] = defaultdict(list)
    for old, new in zip(places_of(project, live, paths), places_of(project, draft, paths), strict=True):
        files["owner", old.owner, new.owner].append(old.path)
        if snapshot.is_source(project.from_top(old.path)):
            files["layer", live.layer_of(old.path), draft.layer_of(old.path)].append(old.path)
    found = [Move(*route, moved) for route, moved in files.items() if route[1] != route[2]]
    return sorted(found, key=lambda move: (move.kind != "owner", -len(move.files), move.files[0]))


def added_and_lifted(
    index: Index, snapshot: Listing, live: Config, draft: Config, baseline: Baseline
) -> tuple[list[Violation], list[Violation]]:
    """A violation that only changes its mode is in both."""

    def violations(config: Config) -> dict[object, Violation]:
        found = report_on(index.graph(snapshot, config.settings), config, baseline).violations
        return {(violation.entry.identity, violation.mode): violation for violation in found}

    old, new = violations(live), violations(draft)
    return [new[key] for key in new if key not in old], [old[key] for key in old if key not in new]


def _by_name(items: Any, key: str) -> dict[str, Any]:
    if not key:
        return dict(items or {})
    named: dict[str, Any] = {}
    for position, item in enumerate(items or ()):
        name = f"{item[key]} #{position + 1}" if item[key] in named else item[key]
        named[name] = {field: value for field, value in item.items() if field != key}
    return named


def _within(subject: str, field: str, before: Any, after: Any) -> Iterator[Difference]:
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from _within(subject, f"{field}.{key}".removeprefix("."), before.get(key), after.get(key))
    elif before != after:
        yield Difference(subject, field, before, after)
