"""What the base's rules refuse of a branch, and only the branch's own rule changes let in."""

from collections.abc import Callable
from typing import NamedTuple

from code_kit.index.graph.graph import Graph
from code_kit.index.snapshots.listing import Listing
from code_kit.notes import Note
from code_kit.paths import basename, below, join, parent, upwards
from code_kit.rules.baseline.matching import excuses, new_violations
from code_kit.rules.checks.blind_spots import EMPTY_GLOB, blind_spots, new_blind_spots
from code_kit.rules.checks.earlier import Earlier
from code_kit.rules.config.model import Config
from code_kit.rules.judge import scope_of, violations_in
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.violation import Entry, Violation, merged

_ADVICE = (
    "The base's config refuses this import, and this branch's config lets it in. "
    "Land the rule change first, on its own, or pass --allow-loosening."
)
_UNDER_BASE = "The base's rules depend on it. If this branch is right to lift them, pass --allow-loosening."


class Loosening(NamedTuple):
    imports: list[Violation]
    blind_spots: list[Note]


def loosening(earlier: Earlier, on_base: list[Entry], tree: Listing, config: Config) -> Loosening:
    """All that the base's rules would refuse of a branch. `on_base` is what they find on the base."""
    scope = earlier.scope_under(earlier.workspace.graph(earlier.config.graph_options, tree), earlier.config)
    added = new_violations(on_base, _refused(scope, earlier.config), tree, earlier.config)
    spots = _blind_spots(scope, earlier.config, earlier, {})
    moved = _under_old_paths(earlier, on_base, tree, config)
    imports = merged(found._replace(advice=_ADVICE) for found in added + moved.imports)
    return Loosening(imports, spots + moved.blind_spots)


def _refused(scope: Scope, config: Config) -> list[Violation]:
    return [found for found in violations_in(scope, config.kinds) if found.blocks]


def _blind_spots(scope: Scope, config: Config, earlier: Earlier, paths: dict[str, str]) -> list[Note]:
    """But for a glob that has been replaced, and a file that cannot be read, whose one way out may be `ignore`."""
    spots = [
        spot
        for spot in blind_spots(scope, config)
        if spot.note.kind != EMPTY_GLOB and not (spot.note.is_unread and config.covers(spot.note.path))
    ]
    notes = (spot.note for spot in new_blind_spots(spots, scope, config, earlier))
    return [
        note._replace(path=paths.get(note.path, note.path), message=f"{note.message} {_UNDER_BASE}") for note in notes
    ]


def _under_old_paths(earlier: Earlier, on_base: list[Entry], tree: Listing, config: Config) -> Loosening:
    """The base's globs know nothing of a folder's new name, so the tree is judged as if nothing had moved."""
    old_config = earlier.config
    added = {path for path in tree.files() if not earlier.has_file(path)}
    # A file that has moved to another layer is rightly judged as one of that.
    movable = {
        path for path in added if not config.layer_of(path) or config.layer_of(path) != old_config.layer_of(path)
    }
    # One that has moved within its layer may have left the paths of another rule.
    old_paths = {
        path: old
        for path, old in (_old_paths(earlier, tree, added) if added else {}).items()
        if path in movable or old_config.layer_of(old) == old_config.layer_of(path)
    }
    # A new file in a layer that the base has too is one of that layer, whatever its folder is called.
    layers = {path: config.layer_of(path) for path in movable - old_paths.keys()}
    joined = {path: layer for path, layer in layers.items() if layer in old_config.layers}
    if not old_paths and not joined:
        return Loosening([], [])

    def scope_under(rules: Config, make: Callable[[Graph, Config], Scope] = scope_of) -> tuple[Scope, Config]:
        rules = Config(rules.document, placed=joined)
        return make(earlier.workspace.renamed_graph(rules.graph_options, tree, old_paths), rules), rules

    known = {entry.identity: entry for entry in on_base}
    scope, rules = scope_under(old_config, earlier.scope_under)
    new = [found for found in _refused(scope, rules) if not excuses(known.get(found.entry.identity), found.entry)]
    # What the branch's own rules refuse there too is let in by a move, and not by a change of the rules.
    by_a_move = {found.entry.identity for found in _refused(*scope_under(config))} if new else ()
    paths = {old: path for path, old in old_paths.items()}
    imports = [_moved(found, paths) for found in new if found.entry.identity not in by_a_move]
    return Loosening(imports, _blind_spots(scope, rules, earlier, paths))


def _old_paths(earlier: Earlier, tree: Listing, paths: set[str]) -> dict[str, str]:
    """Where each file was. For a new file in a renamed folder, where it would have been."""
    folders = {}
    for new, old in sorted(earlier.old_paths.items()):
        new, old = parent(new), parent(old)
        while new and not earlier.tree.is_folder(earlier.tree.project.from_top(new)):
            folders[new] = old
            new, old = (parent(new), parent(old)) if old and basename(new) == basename(old) else ("", "")
    found = {path: earlier.old_paths[path] for path in paths if path in earlier.old_paths}
    taken = {*tree.files(), *found.values()}
    for path in sorted(paths - found.keys()):
        folder = next(filter(folders.__contains__, upwards(parent(path))), None)
        if folder and (old := join(folders[folder], below(path, folder) or "")) not in taken:
            found[path] = old
            taken.add(old)
    return found


def _moved(violation: Violation, paths: dict[str, str]) -> Violation:
    entry, found = violation.entry, violation.found
    source, target = (paths.get(path, path) for path in (entry.source, entry.target))
    found = found._replace(source=source, target=target or found.target)
    return violation._replace(entry=entry._replace(source=source, target=target), found=found, chain=None)
