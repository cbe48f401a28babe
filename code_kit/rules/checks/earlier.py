"""An earlier snapshot that a tree is compared with: a branch's merge base, or the commit where an agent started."""

from functools import cached_property

from code_kit.analyzer.resolution.finder import is_settings
from code_kit.analyzer.resolution.manifests import may_give_tags
from code_kit.index.graph.graph import Graph
from code_kit.index.queries.borrowed_tags import BorrowedTags
from code_kit.index.queries.captures import match_names
from code_kit.index.queries.tags import Manifests
from code_kit.index.snapshots.base import Snapshot
from code_kit.index.snapshots.listing import Listing
from code_kit.index.workspace import Workspace
from code_kit.rules.config.model import Config
from code_kit.rules.judge import scope_of, violations_in
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.known import KnownEntries
from code_kit.rules.violation import Entry, Violation
from code_kit.wording import listed
lazy from code_kit.index.snapshots.renames import renames_between


class Earlier:
    """Nothing is read until it is asked for."""

    def __init__(self, workspace: Workspace, then: Listing, config: Config, now: Listing) -> None:
        """`config` is the one that held then."""
        self.workspace = workspace
        self.tree = then
        self.config = config
        self._now = now

    @property
    def graph(self) -> Graph:
        return self.workspace.graph(self.config.graph_options, self.tree)

    @cached_property
    def differing(self) -> set[str]:
        """The paths, from the top, that have changed since."""
        return self._now.differing_from(self.tree)

    @cached_property
    def old_paths(self) -> dict[str, str]:
        """Those of the files that have moved since, by their paths now."""
        return renames_between(self.tree, self._now)

    @cached_property
    def changed_tags(self) -> list[str]:
        """In words, the projects whose tags, names or borders have changed since, if the rules went by those."""
        return self._changes_for(self.config, self._old_tags_over(self._now))

    def scope_under(self, graph: Graph, config: Config) -> Scope:
        """For judging a later graph by the rules of then, to which the projects' tags and names belong."""
        scope = scope_of(graph, config)
        if self._may_differ_for(config):
            scope.borrowed_tags = self._old_tags_over(graph.snapshot)
        return scope

    def found_by(self, config: Config) -> list[Violation]:
        """What today's rules, with today's tags, find in it."""
        return violations_in(self._todays_scope(config), config.kinds)

    def entries_by(self, config: Config, likely: KnownEntries) -> tuple[KnownEntries, list[Entry]]:
        """Likewise. The first are those of the files that had just their `likely` entries, which is quick to tell."""
        scope = self._todays_scope(config)
        scope.known = likely
        listed = [violation.entry for violation in violations_in(scope, config.kinds)]
        return likely.only(scope.left_out), listed

    def has_file(self, path: str) -> bool:
        return self.tree.is_file(self.tree.project.from_top(path))

    def path_of(self, path: str) -> str:
        """Where a file of today was then."""
        return path if self.has_file(path) else self.old_paths.get(path, path)

    def added_first(self, violations: list[Violation]) -> list[Violation]:
        """Puts first, in each new cycle or chain, the import that was added, since a finding is shown at its first."""
        in_findings = [found for found in violations if found.finding and not found.baselined]
        if not in_findings:
            return violations
        imports = self.graph.imports({self.path_of(found.entry.source) for found in in_findings})
        old = {(found.source, found.target or found.package, found.kind, found.type_only) for found in imports}

        def was_there(violation: Violation) -> bool:
            found = violation.found
            target = self.path_of(found.target) if found.target else found.package
            return (self.path_of(found.source), target, found.kind, found.type_only) in old

        # An import whose name has come to be used as a value was there, but its file has changed.
        changed = set(map(self._now.project.from_root, self.differing))
        reordered = iter(sorted(in_findings, key=lambda found: (was_there(found), found.entry.source not in changed)))
        return [next(reordered) if found.finding and not found.baselined else found for found in violations]

    def _todays_scope(self, config: Config) -> Scope:
        scope = scope_of(self.workspace.graph(config.graph_options, self.tree), config)
        todays = BorrowedTags(self.tree, self._now, lambda: {old: new for new, old in self.old_paths.items()})
        if self._changes_for(config, todays):  # Borrowing costs the stored verdicts.
            scope.borrowed_tags = todays
        return scope

    def _may_differ_for(self, config: Config) -> bool:
        if not (config.uses_tags or config.package_globs or config.groupings):
            return False
        return may_give_tags(self.differing) or any(map(is_settings, self.differing))

    def _changes_for(self, config: Config, borrowed: BorrowedTags) -> list[str]:
        if not self._may_differ_for(config):
            return []
        of_tags = borrowed.changes(Manifests.tags_of) if config.uses_tags else ()
        changes = [("tags", "change", *change) for change in of_tags]
        for folder, old, new in borrowed.changes(Manifests.package_of) if config.package_globs else ():
            if _matches(config.package_globs, old) != _matches(config.package_globs, new):
                changes.append(("package name", "changes", folder, old, new))
        sentences = [
            f"The {what} of {folder or 'the root'} {verb} from {listed(old) or 'none'} to {listed(new) or 'none'}."
            for what, verb, folder, old, new in changes
        ]
        for folder, old, new in borrowed.changes(Manifests.starts_here) if config.groupings else ():
            for by in sorted(config.groupings & (set(old) ^ set(new))):
                sentences.append(f"{folder or 'The root'} is {'now' if by in new else 'no longer'} a {by}.")
        return sentences

    def _old_tags_over(self, snapshot: Snapshot) -> BorrowedTags:
        return BorrowedTags(snapshot, self.tree, lambda: self.old_paths)


def _matches(globs: list[str], names: list[str]) -> set[object]:
    """Each glob that matches a name, with what it captures."""
    return {(glob, captures) for glob in globs for captures, found in match_names(glob, names).items() if found}
