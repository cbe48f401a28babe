import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import import_json, note_json, show_json
from code_kit.cli.reporters.findings import hop_line
from code_kit.cli.reporters.rules import rule_lines, unmatched_line
from code_kit.cli.reporters.terminal import show
from code_kit.index.project import CONFIG_PATH
from code_kit.rules.baseline.file import NO_BASELINE
from code_kit.rules.checks.tree import Unchecked, empty_globs, report_on
from code_kit.rules.judge import scope_of
from code_kit.wording import counted
lazy from code_kit.cli.reporters.team import team_lines
lazy from code_kit.rules.config.validation import config_schema
lazy from code_kit.rules.team.ownership import Team

_NEED_LEAD = ("lanes", "anyActor", "protected", "designGate", "shell", "postEdit", "checks", "adapters", "branches")


@click.command("check")
@click.option("--unjudged", is_flag=True, help="Also list everything that the rules cannot judge.")
@click.option("--schema", is_flag=True, help="Print the JSON Schema of the config instead.")
@common_options()
def command(invocation: Invocation, unjudged: bool, schema: bool) -> None:
    """Validate the config, not the code, and summarise its rules.

    To check your code, run `code-kit baseline`, or `code-kit verify` in CI.

    \b
    Example:
      code-kit check --config .claude/code-kit.draft.json
    """
    if schema:
        click.echo(json.dumps(config_schema(), indent=2))
        return
    config, snapshot = invocation.required_config(), invocation.snapshot
    sources = [invocation.project.from_root(path) for path in snapshot.paths if snapshot.is_source(path)]
    files = Counter(map(config.layer_of, sources))
    unmatched = invocation.ask(lambda graph: empty_globs(scope_of(graph, config), config))
    unenforced = [] if config.has_lead else [key for key in _NEED_LEAD if config.document.get(key)]
    document: dict[str, Any] = {
        "valid": True,
        "layers": [layer.document | {"files": files[name]} for name, layer in config.layers.items()],
        "unlayered": files[None],
        "emptyGlobs": unmatched,
        "unenforced": unenforced,
    }
    lines = [f"{invocation.config_path or CONFIG_PATH} is valid.", *rule_lines(config, files)]
    if config.layers and files[None]:
        lines.append(f"{counted(files[None], 'file')} in no layer.")
    lines += (unmatched_line(text, config) for text in unmatched)
    if unenforced:
        lines.append(f'Not enforced, because the config has no "lead": {", ".join(unenforced)}.')
    if config.has_lead:
        team = Team(invocation.project, config)
        lines += team_lines(team)
        document["team"] = team.as_json(("lead", "docs", *_NEED_LEAD))
    if unjudged:
        unchecked = invocation.ask(lambda graph: report_on(graph, config, NO_BASELINE)).unchecked
        unlayered = [path for path in sources if config.layers and not config.layer_of(path)]
        lines += _unjudged_lines(unchecked, unlayered)
        document |= {
            "unresolved": list(map(import_json, unchecked.unresolved)),
            "problems": list(map(note_json, unchecked.problems)),
            "nestedRepositories": unchecked.nested_repositories,
            "unlayeredFiles": unlayered,
        }
    if invocation.as_json:
        show_json(document)
    else:
        show(
            [
                *lines,
                "This checked only the config. To check your code, run code-kit baseline, or code-kit verify in CI.",
            ]
        )


def _unjudged_lines(unchecked: Unchecked, unlayered: list[str]) -> Iterator[str]:
    yield from map(hop_line, unchecked.unresolved)
    yield from (note.located() for note in unchecked.problems)
    yield from (f"{path}  is a repository of its own" for path in unchecked.nested_repositories)
    yield from (f"{path}  is in no layer" for path in unlayered)
