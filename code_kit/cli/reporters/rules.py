"""The import rules of a config in a few lines, for `check` and for an agent's first prompt."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from code_kit.rules.config.model import Config
from code_kit.rules.kinds.kind import paths_of
from code_kit.rules.rule import Rule
from code_kit.wording import counted


def rule_lines(config: Config, files: Mapping[str | None, int] | None = None) -> Iterator[str]:
    """`files` counts the files of each layer."""
    clauses, others = defaultdict(list), []
    for kind in config.kinds:
        for rule in kind.rules:
            if kind.is_part_of_layers:
                clauses[rule.document["name"]].append(kind.describe(rule))
            else:
                others.append(_line(kind.describe(rule), rule))
    for name, layer in config.layers.items():
        size = "" if files is None else f"; {counted(files.get(name, 0), 'file')}"
        yield _line(f"Layer {name} ({paths_of(layer)}{size}) {'; '.join(clauses[name])}", layer)
    yield from others
    if exceptions := config.document.get("exceptions"):
        yield f"{counted(len(exceptions), 'exception')}."
    if not config.has_import_rules:
        yield "There are no import rules."


def _line(text: str, rule: Rule) -> str:
    return f"{text} (warns only)." if rule.mode == "warn" else f"{text}."
