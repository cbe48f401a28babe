import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import show_json
from code_kit.cli.reporters.terminal import show
from code_kit.errors import UserError
from code_kit.rules.team.ownership import Team
from code_kit.wording import counted


@click.command("unowned")
@common_options()
def command(invocation: Invocation) -> None:
    """List the files that no agent may write.

    They are in no lane, not the lead's, and not under anyActor.

    \b
    Example:
      code-kit unowned --config .claude/code-kit.draft.json
    """
    config, project = invocation.required_config(), invocation.project
    if not config.has_lead:
        raise UserError('The config has no "lead", so any agent may write any file. Draft one: code-kit init --lanes')
    files = [project.from_root(path) for path in invocation.snapshot.below(project.prefix)]
    unowned = list(filter(Team(project, config).is_unowned, files))
    if invocation.as_json:
        show_json({"unowned": unowned, "files": len(files)})
    else:
        show([*unowned, f"No agent may write {len(unowned):,} of {counted(len(files), 'file')}."])
