"""The path arguments of `who` and `trace`, and how both describe a placement."""

from typing import Any

from code_kit.cli.invocation import Invocation
from code_kit.cli.reporters.terminal import notice
from code_kit.errors import UserError
from code_kit.rules.rule import Layer
from code_kit.rules.team.ownership import LEAD
from code_kit.rules.team.placement import Placement


def files_named(invocation: Invocation, arguments: tuple[str, ...]) -> list[str]:
    """A folder stands for its files. Any other path stands for itself, whether or not there is such a file yet."""
    project, snapshot = invocation.project, invocation.snapshot
    files = []
    for argument in arguments:
        path = project.relative(argument)
        if path.partition("/")[0] == "..":
            raise UserError(f"{argument} is outside the project in {project.root}. Name a path inside it.")
        if snapshot.is_file(project.from_top(path)) or snapshot.is_folder(project.from_top(path)):
            files += invocation.files_at(argument)
        else:
            files.append(path)
            notice(f"{argument} is not a file of this project yet.{invocation.nearest_path(path)}")
    return list(dict.fromkeys(files))


def placement_json(placement: Placement) -> dict[str, Any]:
    lane, layer, protection = placement.lane, placement.layer, placement.protection
    return {
        "path": placement.path,
        "owner": placement.owner,
        "reviewer": LEAD if placement.is_shared else None,
        "lane": lane and {"name": lane.name, "agent": lane.agent},
        "layer": layer and _layer_json(layer),
        "shared": placement.is_shared,
        "protected": protection and {"approval": protection.approval, "why": protection.why},
    }


def _layer_json(layer: Layer) -> dict[str, Any]:
    rules = {key: value for key, value in layer.document.items() if key not in ("paths", "exclude")}
    return rules | {"denyPackages": list(layer.deny_packages.patterns)}
