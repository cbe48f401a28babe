"""`undeclaredPackages`: a file imports only the packages that its nearest package.json lists."""

from collections.abc import Iterator

from code_kit.analyzer.languages import DECLARATIONS
from code_kit.index.graph import where
from code_kit.paths import parent
from code_kit.rules.kinds.kind import RuleKind, paths_of, rule_schema
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.rule import Rule
from code_kit.rules.violation import Violation, violation_of
lazy from code_kit.analyzer.resolution.supplied import is_supplied


class UndeclaredPackages(RuleKind):
    name = "undeclared"
    summary = "A file imports only the packages that its nearest package.json lists."
    sees_loads = False
    schema = {
        "undeclaredPackages": rule_schema("Forbids importing a package that the nearest package.json does not list.")
    }

    def violations(self, scope: Scope) -> Iterator[Violation]:
        graph = scope.graph
        for found in graph.imports(self.files(scope), where.OF_A_PACKAGE):
            name = found.package or ""
            source = graph.project.from_top(found.source)
            owner = graph.resolver.packages.project(parent(source))
            # A name with a colon is a runtime's or a bundler's own, and no package.json can list it.
            if ":" in name or (owner and (name in owner.dependencies or name == owner.name)):
                continue
            is_type = found.type_only or found.source.endswith(DECLARATIONS)
            if owner and is_type and "@types/" + name.lstrip("@").replace("/", "__") in owner.dependencies:
                continue
            if self.covers(found.source) and not is_supplied(graph.resolver, source, found.specifier, name):
                manifest = graph.project.from_root(owner.path) if owner else "package.json"
                message = f"imports {found.specifier}, but {manifest} does not list {name}."
                advice = f"Add {name} to the dependencies in {manifest}, or use a package that it lists."
                yield violation_of(self.rules[0], self.name, found, message, advice, by_package=True)

    def describe(self, rule: Rule) -> str:
        return f"Files in {paths_of(rule)} import only what their package.json lists"

    def forbidden_samples(self) -> list[str]:
        return ["code-kit-doctor-sample"]
