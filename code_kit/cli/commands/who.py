import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.places import files_named, place_json
from code_kit.cli.reporters.as_json import show_json
from code_kit.cli.reporters.terminal import show
from code_kit.rules.team.places import Place, places_of


@click.command("who")
@click.argument("paths", nargs=-1, required=True, type=click.Path())
@common_options()
def command(invocation: Invocation, paths: tuple[str, ...]) -> None:
    """Say who may write each file, and which layer holds it.

    PATHS are folders or files, which need not exist yet.

    \b
    Example:
      code-kit who apps/web/page.tsx packages/domain
    """
    config = invocation.required_config()
    places = places_of(invocation.project, config, files_named(invocation, paths))
    if invocation.as_json:
        show_json({"paths": list(map(place_json, places))})
    else:
        show(_line(place, has_owners=config.has_lead) for place in places)


def _line(place: Place, *, has_owners: bool) -> str:
    facts = [place.writers] * has_owners
    facts += [f"layer {place.layer.name}"] if place.layer else ["no layer"] * (not has_owners)
    facts += [f"protected ({place.protection.approval})"] if place.protection else []
    return f"{place.path}: {' · '.join(facts)}"
