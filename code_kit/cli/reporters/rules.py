"""The import rules of a config in a few lines, for `check` and for an agent's first prompt."""

from collections.abc import Iterator, Mapping

from code_kit.rules.config.model import Config
from code_kit.rules.kinds.layers import allowed_by
from code_kit.rules.rule import Rule
from code_kit.wording import counted, listed


def rule_lines(config: Config, files: Mapping[str | None, int] | None = None) -> Iterator[str]:
    """`files` counts the files of each layer."""
    for name, layer in config.layers.items():
        size = "" if files is None else f"; {counted(files.get(name, 0), 'file')}"
        clauses = [f"may import {allowed_by(layer)}"]
        if layer.deny_packages:
            clauses.append(f"never imports {listed(layer.deny_packages.patterns)}")
        if reach := layer.must_not_reach:
            clauses.append(
                f"must not reach {listed(reach.document.get('layers', []) + reach.document.get('packages', []))}"
            )
        yield _line(f"Layer {name} ({_paths(layer)}{size}) {'; '.join(clauses)}", layer)
    for rule in config.modules:
        public = rule.document.get("public")
        clauses = [f"are entered only through {listed(public) or 'no file'}"] if public is not None else []
        clauses += ["do not import each other"] * bool(rule.document.get("independent"))
        yield _line(f"The modules {_paths(rule)} {' and '.join(clauses)}", rule)
    if config.cycles:
        yield _line(f"No import cycles in {_paths(config.cycles)}", config.cycles)
    if config.undeclared:
        yield _line(
            f"Files in {_paths(config.undeclared)} import only what their package.json lists", config.undeclared
        )
    if exceptions := config.document.get("exceptions"):
        yield f"{counted(len(exceptions), 'exception')}."
    if not config.has_import_rules:
        yield "There are no import rules."


def _paths(rule: Rule) -> str:
    return listed(rule.paths.patterns, 4)


def _line(text: str, rule: Rule) -> str:
    return f"{text}{' (warns only)' * (rule.mode == 'warn')}."
