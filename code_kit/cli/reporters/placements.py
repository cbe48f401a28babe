"""Whose a file is and which layer holds it, as `who` and `trace` give it in JSON."""

from typing import Any

from code_kit.rules.rule import Layer
from code_kit.rules.team.ownership import LEAD
from code_kit.rules.team.placement import Placement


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
    return rules | {"denyPackages": layer.document.get("denyPackages", [])}
