import click

from code_kit.cli.install.installation import has_hooks
from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import show_json
from code_kit.cli.reporters.terminal import show, styled
from code_kit.rules.config.loading import ConfigError
from code_kit.rules.config.model import NO_RULES
from code_kit.rules.team.planning.steps import Step, next_steps


@click.command("next")
@click.option("--base", metavar="REF", help="The branch that stories merge into. [default: the protected branches]")
@common_options(at=False)
def command(invocation: Invocation, base: str | None) -> None:
    """Say what to do next, from the state of the project. It changes nothing.

    It also works without a config, and outside git.

    --json gives `step`, `why`, `advice`, the story IDs in `args`, later steps in `then`, and notes in `attention`.

    \b
    The steps:
      check           The config is not valid.
      init            There is code or a draft but no config, or a ready brief but no plan.
      install         There is no plan, and no agent's project settings call code-kit.
      spec-design     The brief, the specs or the plan are to be written or mended.
      review          Stories wait for review.
      dispatch, lead  Stories without a problem are ready for a lane, or for the lead.
      wait            Stories are being built.
      done            Nothing is left.

    \b
    Example:
      code-kit next
    """
    try:
        config = None if invocation.config is NO_RULES else invocation.config
        steps, attention = next_steps(invocation.snapshot, config, base, has_hooks=has_hooks(invocation.project))
    except ConfigError as error:
        steps, attention = [Step("check", str(error), "Mend the config, then run: code-kit check")], []
    now, *later = steps
    if invocation.as_json:
        show_json(now._asdict() | {"then": [step._asdict() for step in later], "attention": attention})
    else:
        then = (f"Then: {step.advice}" for step in later)
        show([*now.why.split("\n"), styled(f"Next: {now.advice}", "bold"), *then, *(f"Note: {it}" for it in attention)])
