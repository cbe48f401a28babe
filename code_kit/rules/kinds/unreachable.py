"""`unreachable`: some entry point leads to each source file. By default every kind of import counts, types too."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Set

from code_kit.analyzer.languages import DECLARATIONS
from code_kit.analyzer.loads import NEVER
from code_kit.documents import field
from code_kit.index.algorithms.traversal import reachable
from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.index.project import CONFIG_PATH
from code_kit.index.queries.captures import Captures, capture_names, filled
from code_kit.index.queries.followed import EVERY_WAY, Followed
from code_kit.index.queries.selectors import Selector, selectors_in
from code_kit.paths import parent
from code_kit.rules.kinds.kind import LOADS, SELECTORS, RuleKind, one_or_list, placed_rules, rule_schema
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.kinds.selecting import captures_of, in_words, loads_in_words, selector_problems
from code_kit.rules.rule import Document, Layer, Problems, Rule
from code_kit.rules.strictness import widened_fields
from code_kit.rules.violation import Violation, violation_of
lazy from code_kit.index.queries.entry_points import entry_points, exported_by_pattern

_KEYS = ("entries", "paths", "exclude", "through")
_ADVICE = 'Import it or delete it. If it is run on its own, it belongs under "entries".'
_ORPHAN_ADVICE = 'Import it or delete it. If it is used in another way, it belongs under "exclude".'
_RULE = rule_schema(
    "Forbids source files that no entry point leads to.",
    name={"description": "Unique in a list. The baseline knows the rule by it.", "$ref": "#/$defs/name"},
    entries={"description": "The entry points. <name> captures part of a name, for paths and exclude."} | SELECTORS,
    implicitEntries={
        "description": "Whether declaration files and the entry points in package.json count too. By default they do.",
        "type": "boolean",
    },
    orphans={"description": "Whether each file that imports anything is an entry too.", "type": "boolean"},
    paths={"description": "The files that must be reachable. Without it, all."} | SELECTORS,
    exclude={"description": "Files that need not be reachable."} | SELECTORS,
    extensions={
        "description": "Files with these endings must be reachable too, like source files.",
        "type": "array",
        "items": {"type": "string", "pattern": r"^\.[^*/]+$"},
    },
    through={"description": "Only the imports between these files are followed. Without it, all."} | SELECTORS,
    loads={"description": "Only imports that load in these ways are followed. Without it, all."} | LOADS,
)


class _Reachability(Rule):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.name: str = document.get("name", "")
        self.entries, self.wanted, self.spared, self.through = (selectors_in(document.get(key)) for key in _KEYS)
        self.has_implicit_entries: bool = document.get("implicitEntries", True)
        self.is_for_orphans: bool = document.get("orphans", False)
        self.extensions = tuple(document.get("extensions", ()))

    def unreached(self, scope: Scope) -> set[str]:
        """A file that several values of the captures cover may be reached from the entries of any."""
        graph, files, targets = scope.graph, self.files(scope), self._followed(scope)
        starts = set(targets) if self.is_for_orphans else set()
        if self.has_implicit_entries:
            # The compiler includes a declaration file without an import.
            starts.update((path for path in files if path.endswith(DECLARATIONS)), entry_points(graph))
        left = files - reachable(starts, targets)
        covered: set[str] = set()
        reached: set[str] = set()
        for captures, entries in self.entries_by_captures(scope, files.union(targets)).items():
            if own := self.covered(scope, left, captures):
                covered |= own
                reached |= own & reachable(entries, targets)
        if self.has_implicit_entries and covered - reached:
            reached |= reachable(exported_by_pattern(graph, left - reached), targets)
        return covered - reached

    def files(self, scope: Scope) -> set[str]:
        """Nothing imports the config or the baseline, so the files beside those do not count by their extension."""
        others = scope.graph.listing.files() if self.extensions else ()
        wanted = (path for path in others if path.endswith(self.extensions))
        return {*scope.graph.sources(), *(path for path in wanted if parent(path) != parent(CONFIG_PATH))}

    def entries_by_captures(self, scope: Scope, files: set[str]) -> Mapping[Captures, Set[str]]:
        if not self.entries:
            return {(): set()}
        using = (*self.wanted, *self.spared, *(one for one in self.entries if one.removes))
        names = tuple(sorted({name for one in using for name in capture_names(one.value)}))
        groups = scope.places(files).captured(self.entries, names)
        return {captures: found & files for captures, found in groups.items() if found & files or not names}

    def covered(self, scope: Scope, paths: set[str], captures: Captures) -> set[str]:
        known = scope.places(paths)
        wanted, spared = (tuple(one.with_captures(captures) for one in side) for side in (self.wanted, self.spared))
        covered = set(known.among(wanted, paths))
        return covered - known.among(spared, covered) if spared else covered

    def in_words(self, captures: Captures = ()) -> str:
        entries, wanted, spared = (
            tuple(one._replace(value=filled(one.value, dict(captures).get)) for one in side)
            for side in (self.entries, self.wanted, self.spared)
        )
        files = in_words(wanted, "all files") + (f", except {in_words(spared, 'all')}" if spared else "")
        starts = [in_words(entries, "files")] if entries else []
        if self.has_implicit_entries:
            starts.append("an entry point in a package.json")
        demands = ["import something", "be imported"] if self.is_for_orphans else []
        if starts:
            demands.append(f"be reachable from {' or '.join(starts)}")
        kinds = " or ".join(("source", *self.extensions))
        clauses = [f"{kinds} file {f'among {files} ' if wanted or spared else ''}must {' or '.join(demands)}"]
        if "loads" in self.document:
            clauses.append(f"by imports that load {loads_in_words(self.document['loads'])}")
        if self.through:
            clauses.append(f"through {in_words(self.through, 'files')}")
        return (f"Rule {self.name}: each " if self.name else "Each ") + ", ".join(clauses)

    def _followed(self, scope: Scope) -> dict[str, list[str]]:
        """The files that each file imports. For orphans, one that imports only packages is listed too."""
        graph = scope.graph
        conditions = Followed.of(self.document.get("loads", EVERY_WAY)).settled()
        edges = graph.edges(where.ALL, where.OF_A_FILE, *conditions)
        if self.is_for_orphans:
            of_no_file = where.one_of("state", ["package", "builtin", "unresolved"])
            edges += ((found.source, found.source) for found in graph.imports(where.ALL, of_no_file, *conditions))
        if self.through:
            ends = {path for edge in edges for path in edge}
            edges = list(filter(set(scope.places(ends).among(self.through, ends)).issuperset, edges))
        targets = defaultdict(list)
        for source, target in edges:
            targets[source].append(target)
        return dict(targets)


class Unreachable(RuleKind):
    name = "unreachable"
    summary = "Some entry point leads to each source file."
    schema = {"unreachable": one_or_list(_RULE)}
    has_targets = False
    needs_whole_graph = True

    def __init__(self, document: Document, layers: Mapping[str, Layer]) -> None:
        super().__init__(document, layers)
        self._rules = [_Reachability(rule.document) for rule in self.rules]

    def violations(self, scope: Scope) -> Iterator[Violation]:
        for rule in self._rules:
            against = f", against the rule {rule.name}" if rule.name else ""
            message, advice = f"is unreachable{against}: no entry point leads to it.", _ADVICE
            if rule.is_for_orphans:
                counted = ", by the imports that the rule follows" if rule.through or "loads" in rule.document else ""
                message = f"is an orphan{against}: it imports nothing, and nothing imports it{counted}."
                advice = _ORPHAN_ADVICE
            for path in rule.unreached(scope):
                whole_file = Import(path, 1, "", "file", False, "*", NEVER, "", "file", None, None, None, None, None)
                yield violation_of(rule, self.name, whole_file, message, advice, name=rule.name)

    def describe(self, rule: Rule) -> str:
        return _Reachability(rule.document).in_words()

    def rules_for(self, scope: Scope, path: str) -> Iterator[tuple[Rule, str]]:
        for rule in self._rules:
            for captures in rule.entries_by_captures(scope, rule.files(scope) | {path}):
                if rule.covered(scope, {path}, captures):
                    yield rule, rule.in_words(captures)

    @classmethod
    def problems(cls, document: object) -> Problems:
        names = []
        for place, rule in placed_rules(document, cls.name):
            captures = captures_of(selectors_in(rule.get("entries")))
            for key, usable in zip(_KEYS, (None, captures, captures, ()), strict=True):
                yield from selector_problems(document, (*place, key), rule.get(key), usable)
            if (name := field(rule, "name", str)) in names:
                other = f'is already called "{name}"' if name else "has no name either"
                yield (*place, "name"), f"another rule {other}. Give each its own."
            names.append(name)
            if rule.get("implicitEntries") is False and not rule.get("entries") and not rule.get("orphans"):
                yield place, 'this rule has no entry, so it forbids every file. Add "entries".'

    def widened(self, old: Document, new: Document) -> Iterator[str]:
        """More imports to follow, and more entries, make more files reachable."""
        if gained := [it for it in new.get("loads", EVERY_WAY) if it not in old.get("loads", EVERY_WAY)]:
            yield f"adds {', '.join(gained)} to loads"
        for key, default in (("implicitEntries", True), ("orphans", False)):
            if new.get(key, default) and not old.get(key, default):
                yield f"switches {key} on"
        keys = [key for key in _RULE["properties"] if key not in ("loads", "implicitEntries", "orphans")]
        yield from widened_fields(old, new, keys)
        # Where entries capture, they also choose the files that are covered.
        if captures_of(before := selectors_in(old.get("entries"))) and before != selectors_in(new.get("entries")):
            yield "changes the entries that capture"

    def for_edits(self) -> list[RuleKind]:
        """A new file is written before the import of it."""
        return []

    def covers(self, path: str) -> bool:
        """An import that cannot be judged hides no violation of this rule."""
        return False

    def globs(self) -> dict[str, str]:
        return {}

    def selectors(self) -> Iterator[Selector]:
        for rule in self._rules:
            yield from rule.wanted
            yield from (one._replace(removes=True) for one in (*rule.spared, *rule.through))
            # An entry that captures also chooses the files that are covered.
            yield from (one if captures_of((one,)) else one._replace(removes=True) for one in rule.entries)
