"""`unreachable`: some entry point leads to each source file. Every kind of import counts, types too."""

from collections import defaultdict
from collections.abc import Iterator

from code_kit.analyzer.languages import DECLARATIONS
from code_kit.analyzer.loads import NEVER
from code_kit.documents import field
from code_kit.index.algorithms.traversal import reachable
from code_kit.index.graph import where
from code_kit.index.graph.model import Import
from code_kit.index.queries.selectors import Selector, selectors_in
from code_kit.rules.kinds.kind import SELECTORS, RuleKind, rule_schema
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.kinds.selecting import in_words, selector_problems
from code_kit.rules.rule import Problems, Rule
from code_kit.rules.violation import Violation, violation_of

_KEYS = ("entries", "paths", "exclude")
_MESSAGE = "is unreachable: no entry point leads to it."
_ADVICE = 'Import it or delete it. If it is run on its own, it belongs under "entries".'
_RULE = rule_schema(
    "Forbids source files that no entry point leads to.",
    entries={"description": "The entry points, besides those that package.json files name."} | SELECTORS,
    paths={"description": "The files that must be reachable. Without it, all."} | SELECTORS,
    exclude={"description": "Files that need not be reachable."} | SELECTORS,
)


class Unreachable(RuleKind):
    name = "unreachable"
    summary = "Some entry point leads to each source file."
    schema = {"unreachable": _RULE}
    has_targets = False
    needs_whole_graph = True

    def violations(self, scope: Scope) -> Iterator[Violation]:
        from code_kit.index.queries.entry_points import entry_points, exported_by_pattern  # It loads the resolver.

        (rule,), graph = self.rules, scope.graph
        targets = defaultdict(list)
        for source, target in graph.edges(where.ALL, where.OF_A_FILE):
            targets[source].append(target)
        sources = set(graph.sources())
        known = scope.places(sources.union(targets))
        entries = known.selected(selectors_in(rule.document["entries"])) if rule.document.get("entries") else set()
        # The compiler includes a declaration file without an import.
        declarations = (path for path in sources if path.endswith(DECLARATIONS))
        left = sources - reachable([*entries, *declarations, *entry_points(graph)], targets)
        left -= reachable(exported_by_pattern(graph, left), targets)
        for path in self._covered(scope, left):
            whole_file = Import(path, 1, "", "file", False, "*", NEVER, "", "file", None, None, None, None, None)
            yield violation_of(rule, self.name, whole_file, _MESSAGE, _ADVICE)

    def describe(self, rule: Rule) -> str:
        entries, paths, exclude = (selectors_in(rule.document.get(key)) for key in _KEYS)
        files = in_words(paths, "the project") + (f", except {in_words(exclude, 'all')}," if exclude else "")
        starts = f"{in_words(entries, 'any file')} or " if entries else ""
        return f"Each source file in {files} is reachable from {starts}an entry point in a package.json"

    def rules_for(self, scope: Scope, path: str) -> Iterator[tuple[Rule, str]]:
        yield from ((rule, self.describe(rule)) for rule in self.rules if self._covered(scope, {path}))

    @classmethod
    def problems(cls, document: object) -> Problems:
        for key in _KEYS:
            yield from selector_problems(document, (cls.name, key), field(document, cls.name, dict).get(key), ())

    def for_edits(self) -> list[RuleKind]:
        """A new file is written before the import of it."""
        return []

    def covers(self, path: str) -> bool:
        """An import that cannot be judged hides no violation of this rule."""
        return False

    def globs(self) -> dict[str, str]:
        return {}

    def selectors(self) -> Iterator[Selector]:
        for key in _KEYS:
            for selector in selectors_in(self.rules[0].document.get(key)):
                yield selector if key == "paths" else selector._replace(removes=True)

    def _covered(self, scope: Scope, paths: set[str]) -> set[str]:
        known, document = scope.places(paths), self.rules[0].document
        covered = set(known.among(selectors_in(document.get("paths")), paths))
        exclude = selectors_in(document.get("exclude"))
        return covered - known.among(exclude, covered) if exclude else covered
