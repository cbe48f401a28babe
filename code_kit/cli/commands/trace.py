import json
from collections.abc import Iterator
from typing import Any

import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import import_json, show_json, violation_json
from code_kit.cli.reporters.findings import typed_hop_line, violation_lines
from code_kit.cli.reporters.placements import placement_json
from code_kit.cli.reporters.rules import rule_line, rule_lines
from code_kit.cli.reporters.terminal import show, styled
from code_kit.cli.reporters.text import tell_problems
from code_kit.rules.baseline.file import NO_BASELINE, load_baseline
from code_kit.rules.checks.tracing import Links, links_of
from code_kit.rules.config.model import Config
from code_kit.rules.team.placement import Placement, placements_of
from code_kit.rules.team.planning.deliveries import Delivery, deliveries_of
from code_kit.rules.team.planning.plan import plan_of
from code_kit.wording import shortened

_MAX_LISTED = 30


@click.command("trace")
@click.argument("paths", nargs=-1, required=True, type=click.Path())
@common_options()
def command(invocation: Invocation, paths: tuple[str, ...]) -> None:
    """Say what a file is for: its owner, layer, rules, requirements, imports, importers and violations.

    PATHS are selectors, folders or files, which need not exist yet. --json gives an object for one file, else a list.

    Each object has the keys of `code-kit who --json`, and `imports`, `importedBy`, `violations` (baselined ones too)
    and `requirements` (with `id`, `title`, `spec` and `stories`). Those are the requirements of the stories that the
    file's commits name since its last rename, and of the checked-out <lane>/st-n branch.

    \b
    Example:
      code-kit trace src/domain/order.ts
    """
    config, project, snapshot = invocation.required_config(), invocation.project, invocation.snapshot
    files, named = invocation.files(paths, may_be_new=True), [project.relative(path) for path in paths]
    baseline = load_baseline(project) or NO_BASELINE
    links, problems = invocation.workspace.ask(links_of, snapshot, config, baseline, files)
    plan = plan_of(snapshot, config)
    deliveries = deliveries_of(snapshot, plan, named, files) if plan else {}
    tell_problems(problems + (plan.problems if plan else []))
    traces = [(one, links[one.path], deliveries.get(one.path, [])) for one in placements_of(project, config, files)]
    if not invocation.as_json:
        show(line for trace in traces for line in _lines(config, *trace))
    elif len(paths) == 1 and files == named:
        show_json(_json(*traces[0]))
    else:
        click.echo(json.dumps([_json(*trace) for trace in traces], ensure_ascii=False))


def _json(place: Placement, links: Links, deliveries: list[Delivery]) -> dict[str, Any]:
    return placement_json(place) | {
        "requirements": [
            {"id": one.id, "title": one.title, "spec": one.file, "stories": stories} for one, stories in deliveries
        ],
        "tags": links.tags,
        "rules": [rule_line(words, rule) for rule, words in links.rules],
        "imports": list(map(import_json, links.imports)),
        "importedBy": list(map(import_json, links.importers)),
        "violations": list(map(violation_json, links.violations)),
    }


def _lines(config: Config, place: Placement, links: Links, deliveries: list[Delivery]) -> Iterator[str]:
    yield styled(place.path, "bold")
    if config.has_lead:
        yield f"  Written by: {place.writers}"
    if place.protection:
        yield f"  Protected: anyone but the lead needs the approval {place.protection.approval}."
    if place.layer:
        yield f"  {next(rule_lines(Config({'layers': [place.layer.document]})))}"
        if place.layer.why:
            yield f"  Why: {place.layer.why}"
    else:
        yield "  In no layer."
    if links.tags:
        yield f"  Tags: {', '.join(links.tags)}"
    sections = {
        "Rules": [rule_line(words, rule) + (f" Why: {rule.why}" if rule.why else "") for rule, words in links.rules],
        "Requirements": [
            f"{one.id} {one.title} ({one.file}:{one.line}; {', '.join(stories)})" for one, stories in deliveries
        ],
        "Imports": shortened(list(map(typed_hop_line, links.imports)), _MAX_LISTED),
        "Imported by": shortened([f"{found.source}:{found.line}" for found in links.importers], _MAX_LISTED)
        or ["nothing"],
        "Violations": violation_lines(links.violations),
    }
    for title, lines in sections.items():
        if lines:
            yield f"  {title}:"
        yield from (f"    {line}" for line in lines)
