"""`modules`: a module is entered only through its public files, and independent modules do not import each other."""

from collections.abc import Iterator
from functools import cache

from code_kit.globs import Globs
from code_kit.index.graph.graph import Graph
from code_kit.paths import below, parent
from code_kit.rules.config.model import Config
from code_kit.rules.rule import Rule
from code_kit.rules.violation import Violation, violation_of
from code_kit.wording import listed


def violations(graph: Graph, config: Config) -> Iterator[Violation]:
    for rule in config.modules:
        yield from _violations_of(graph, rule)


def _violations_of(graph: Graph, rule: Rule) -> Iterator[Violation]:
    is_module = Globs((pattern.removesuffix("/**") for pattern in rule.paths.patterns), below=False)
    public = Globs(rule.document["public"]) if "public" in rule.document else None

    @cache
    def modules_around(folder: str) -> tuple[str, ...]:
        if not folder:
            return ()
        return modules_around(parent(folder)) + ((folder,) if is_module(folder) and not rule.exclude(folder) else ())

    def entered(path: str) -> str | None:
        return next(reversed(modules_around(parent(path))), None)

    graph.define(entered)
    for found in graph.imports("target IS NOT NULL AND instr(source, entered(target) || '/') != 1"):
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
