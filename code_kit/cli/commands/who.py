import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import show_json
from code_kit.cli.reporters.placements import placement_json
from code_kit.cli.reporters.terminal import show
from code_kit.rules.team.placement import Placement, placements_of


@click.command("who")
@click.argument("paths", nargs=-1, required=True, type=click.Path())
@common_options()
def command(invocation: Invocation, paths: tuple[str, ...]) -> None:
    """Say who may write each file, and which layer holds it.

    PATHS are selectors, folders or files, which need not exist yet.

    --json gives a list under `paths`. Each item has `path`, `owner`, `lane` (with `name` and `agent`), `layer` (with
    its rules) and `protected` (with `approval` and `why`), which are null where there is none. For a file under
    anyActor, `shared` is true and `reviewer` is "lead".

    \b
    Example:
      code-kit who apps/web/page.tsx packages/domain
    """
    config = invocation.required_config()
    placements = placements_of(invocation.project, config, invocation.files(paths, may_be_new=True))
    if invocation.as_json:
        show_json({"paths": list(map(placement_json, placements))})
    else:
        show(_line(placement, has_owners=config.has_lead) for placement in placements)


def _line(placement: Placement, *, has_owners: bool) -> str:
    facts = [placement.writers] if has_owners else []
    if placement.layer:
        facts.append(f"layer {placement.layer.name}")
    if placement.protection:
        facts.append(f"protected ({placement.protection.approval})")
    return f"{placement.path}: {' · '.join(facts) or 'no layer'}"
