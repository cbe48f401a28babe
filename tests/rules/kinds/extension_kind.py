"""Run as a program, this is code-kit with one more kind of rule."""

from code_kit.__main__ import main
from code_kit.index.graph import where
from code_kit.rules.kinds.kind import RuleKind, paths_of, rule_schema
from code_kit.rules.kinds.registry import register
from code_kit.rules.violation import violation_of


@register
class NoRequire(RuleKind):
    name = "require"
    summary = "A file loads other files with import, and not with require()."
    schema = {"noRequire": rule_schema("Forbids require().")}

    def violations(self, scope):
        for found in scope.graph.imports(self.files(scope), where.one_of("kind", ["require"])):
            message = f"loads {found.specifier} with require()."
            yield violation_of(self.rules[0], self.name, found, message, "Use import.", by_package=not found.target)

    def describe(self, rule):
        return f"No require() in {paths_of(rule)}"


if __name__ == "__main__":
    main()
