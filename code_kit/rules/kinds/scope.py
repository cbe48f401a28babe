"""What a kind of rule is asked to judge."""

from collections.abc import Callable, Collection, Iterable
from functools import cached_property

from code_kit.globs import Globs
from code_kit.index.graph import where
from code_kit.rules.exceptions import Exceptions
from code_kit.rules.kinds.barrels import Barrels
from code_kit.rules.known import NONE_KNOWN, RuleKey
from code_kit.rules.rule import Document
lazy from code_kit.index.graph.graph import Graph
lazy from code_kit.index.queries.places import Places, places_imported
lazy from code_kit.index.queries.tags import Manifests


class Scope:
    def __init__(self, graph: Graph, document: Document, ignore: Globs, only: Collection[str] | None) -> None:
        self.graph = graph
        self.document = document
        """The config."""
        self.ignore = ignore
        self.exceptions = Exceptions(document)
        self.borrowed_tags: Manifests | None = None
        """Set to judge by the tags of another snapshot."""
        self.only = None if only is None else set(only)
        """The files whose violations are wanted, if not all."""
        self.known = NONE_KNOWN
        """Set to leave out the violations of each file that has just these, as there may be very many."""
        self.shows_known = False
        """Set to leave them out only in cycles and chains, each of which is shown as one finding."""
        self.left_out: dict[RuleKey, set[str]] = {}
        """The files whose violations were left out."""
        self.known_places: Places | None = None
        self._imported: tuple[where.Files, dict[str, list[str]]] | None = None

    def narrowed(self, only: Collection[str]) -> Scope:
        narrow = Scope(self.graph, self.document, self.ignore, only)
        narrow.exceptions = self.exceptions
        return narrow

    def files(self, in_a_whole_tree: where.Files) -> where.Files:
        return in_a_whole_tree if self.only is None else self.only

    def wants(self, path: str) -> bool:
        return (self.only is None or path in self.only) and not (self.ignore and self.ignore(path))

    def leave_out_known(
        self,
        rule: RuleKey,
        files: Collection[str],
        targets_of: Callable[[str], tuple[str, ...] | None],
        firsts: Callable[[set[str]], Iterable[str]],
    ) -> set[str]:
        """Notes those of the files that break a rule whose violations are known, and gives the other wanted ones.

        `targets_of` gives those of all that a file has against the rule, sorted, or None if they do not say all. Of
        some files, `firsts` gives the first in each finding, which is listed so that it can be shown.
        """
        listed = set(files if self.only is None else filter(files.__contains__, self.only))
        if self.ignore:
            listed = set(filter(self.wants, listed))
        known = self.known.targets.get(rule, {})
        if left_out := {path for path in listed if path in known and known[path] == targets_of(path)}:
            left_out.difference_update(list(firsts(left_out)))
            self.left_out.setdefault(rule, set()).update(left_out)
        return listed - left_out

    @cached_property
    def manifests(self) -> Manifests:
        """Where the tags of Nx and Turborepo come from."""
        return self.borrowed_tags or Manifests(self.graph.snapshot, self.graph.resolver.finder.kept)

    def places(self, places: Collection[str]) -> Places:
        """For selectors. The kinds share the largest that was asked for, and with it what each selector matched."""
        known = self.known_places
        found = known.covering(places) if known else Places(places, self.graph.options, self.manifests)
        if not known or len(found.all) > len(known.all):
            self.known_places = found
        return found

    def places_imported(self, files: where.Files) -> dict[str, list[str]]:
        """What some files import, and perhaps others. For a whole tree the kinds share one answer."""
        if self.only is not None and files is not where.ALL:
            return places_imported(self.graph, files)
        self.graph.load(files)
        if self._imported is None or self._imported[0] not in (files, where.ALL):
            self._imported = files, places_imported(self.graph, where.LOADED)
        return self._imported[1]

    @cached_property
    def barrels(self) -> Barrels:
        """Those that files in a layer import."""
        return Barrels(self.graph, self.files(where.IN_A_LAYER))
