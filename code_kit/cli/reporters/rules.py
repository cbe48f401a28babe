"""The import rules of a config in a few lines, for `check` and for an agent's first prompt."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from code_kit.index.queries.selectors import selectors_in, split_selector
from code_kit.rules.config.model import Config
from code_kit.rules.kinds.kind import paths_of
from code_kit.rules.kinds.selecting import in_words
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
                others.append(rule_line(kind.describe(rule), rule))
    for name, layer in config.layers.items():
        size = "" if files is None else f"; {counted(files.get(name, 0), 'file')}"
        yield rule_line(f"Layer {name} ({paths_of(layer)}{size}) {'; '.join(clauses[name])}", layer)
    for tag, value in config.document.get("tags", {}).items():
        yield f"Tag {tag}: {in_words(selectors_in(value), 'every file')}."
    yield from others
    if exceptions := config.document.get("exceptions"):
        yield f"{counted(len(exceptions), 'exception')}."
    if not config.has_import_rules:
        yield "There are no import rules."


def unmatched_line(text: str, config: Config) -> str:
    kind, value, _ = selector = split_selector(text)
    if kind != "glob" and any(text in of_rules.globs() for of_rules in config.kinds):
        return f"The glob {text} matches no file. That field takes no selectors."
    if selector in config.packages_as_files:
        return f'The selector {text} matches no file. In "from" and in "tags", a package has to be in this repository.'
    forms = {
        "glob": "The glob {} matches no file.",
        "tag": "No file has the tag {}.",
        "package": "No package.json lists the package {}, and no file imports it.",
    }
    return forms[kind].format(value) if kind in forms else f"The selector {text} matches no file."


def rule_line(text: str, rule: Rule) -> str:
    return f"{text} (warns only)." if rule.mode == "warn" else f"{text}."
