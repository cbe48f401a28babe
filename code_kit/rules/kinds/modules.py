"""`modules`: a module is entered only through its public files, and independent modules do not import each other."""

from collections.abc import Hashable, Iterator
from functools import cache

from code_kit.documents import field
from code_kit.globs import Globs
from code_kit.index.graph import where
from code_kit.paths import below, parent, upwards
from code_kit.rules.kinds.kind import GLOBS, RuleKind, paths_of, rule_schema
from code_kit.rules.kinds.scope import Scope
from code_kit.rules.rule import Problems, Rule
from code_kit.rules.violation import Violation, violation_of
from code_kit.wording import listed

_RULE = rule_schema(
    "Each folder that matches is a module.",
    paths=GLOBS,
    exclude={"description": "Folders that are not modules."} | GLOBS,
    public={"description": "The files of a module that others may import, relative to its folder."} | GLOBS,
    independent={"description": "Whether the modules may not import each other at all.", "type": "boolean"},
)


class Modules(RuleKind):
    name = "module"
    summary = "A module is entered only through its public files, and independent modules do not import each other."
    sees_loads = False
    schema = {"modules": {"type": "array", "items": _RULE | {"required": ["paths"]}}}

    def violations(self, scope: Scope) -> Iterator[Violation]:
        for rule in self.rules:
            yield from _violations_of(scope, rule)

    def describe(self, rule: Rule) -> str:
        public = rule.document.get("public")
        clauses = [f"are entered only through {listed(public) or 'no file'}"] if public is not None else []
        if rule.document.get("independent"):
            clauses.append("do not import each other")
        return f"The modules {paths_of(rule)} {' and '.join(clauses)}"

    @classmethod
    def problems(cls, document: object) -> Problems:
        for index, module in enumerate(field(document, "modules", list)):
            if isinstance(module, dict) and "public" not in module and not module.get("independent"):
                yield ("modules", index), 'this rule forbids nothing. Add "public" or "independent": true.'

    def covers(self, path: str) -> bool:
        """Any file may import a module."""
        return True

    def role_of(self, path: str) -> Hashable:
        return tuple(any(map(rule.paths, upwards(parent(path)))) for rule in self.rules)

    def globs(self) -> dict[str, str]:
        return {glob: glob + "/" for glob in super().globs()}


def _violations_of(scope: Scope, rule: Rule) -> Iterator[Violation]:
    is_module = Globs((pattern.removesuffix("/**") for pattern in rule.paths.patterns), below=False)
    public = Globs(rule.document["public"]) if "public" in rule.document else None

    @cache
    def modules_around(folder: str) -> tuple[str, ...]:
        if not folder:
            return ()
        return modules_around(parent(folder)) + ((folder,) if is_module(folder) and not rule.exclude(folder) else ())

    def entered(path: str) -> str | None:
        return next(reversed(modules_around(parent(path))), None)

    for found in scope.graph.imports(scope.files(where.ALL), where.enters_folder(entered)):
        target = found.target or ""
        at_source, at_target = modules_around(parent(found.source)), modules_around(parent(target))
        left = [module for module in at_source if module not in at_target]
        for module in (module for module in at_target if module not in at_source):
            if left and rule.document.get("independent"):
                message = f"imports {found.specifier}, but the modules {left[0]} and {module} are independent."
                advice = "Move what both need out of the modules, or connect them from a file outside both."
            elif public is not None and not public(below(target, module) or ""):
                message = f"imports {found.specifier}, which is private to the module {module}."
                entries = listed(f"{module}/{pattern}" for pattern in public.patterns)
                advice = (
                    f"Export it from a public file ({entries}) and import that."
                    if public
                    else "Move it out of the module."
                )
            else:
                continue
            yield violation_of(rule, "module", found, message, advice)
            break
