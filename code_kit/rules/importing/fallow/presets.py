"""The zones and rules that fallow's presets stand for."""

from typing import Any

from code_kit.documents import field
from code_kit.rules.importing.translation import Untranslatable
from code_kit.rules.rule import Document

_INDEX = "index.{ts,tsx,mts,cts,js,jsx,mjs,cjs}"
_SLICED = ["app", "pages", "widgets", "features", "entities", "shared"]
_SHARED = ("components", "hooks", "lib", "utils", "utilities", "providers", "shared", "types", "styles", "i18n")
_MAY_IMPORT: dict[str, dict[str, list[str]]] = {
    "layered": {
        "presentation": ["application"],
        "application": ["domain"],
        "domain": [],
        "infrastructure": ["domain", "application"],
    },
    "hexagonal": {"adapters": ["ports"], "ports": ["domain"], "domain": []},
    "feature-sliced": {name: _SLICED[position + 1 :] for position, name in enumerate(_SLICED)},
    "bulletproof": {
        "app": ["features", "shared", "server"],
        "features": ["shared", "server"],
        "shared": [],
        "server": ["shared"],
    },
    "deep-modules": {},
}


def with_preset(boundaries: Document, source: str) -> tuple[list[Any], list[Any]]:
    """The zones and the rules. The config's own replace those of the preset that have their name."""
    zones, rules = boundaries.get("zones", []), boundaries.get("rules", [])
    if "preset" not in boundaries:
        return zones, rules
    if (preset := boundaries["preset"]) not in _MAY_IMPORT:
        raise Untranslatable(f'The preset "{preset}" is not known here.')
    named, ruled = {field(zone, "name", str) for zone in zones}, {field(rule, "from", str) for rule in rules}
    own_zones = _zones(preset, source, has_public_files=boundaries.get("presetPublicFiles", False))
    return (
        [{"name": name} | zone for name, zone in own_zones.items() if name not in named] + zones,
        [{"from": name, "allow": allowed} for name, allowed in _MAY_IMPORT[preset].items() if name not in ruled]
        + rules,
    )


def _zones(preset: str, source: str, *, has_public_files: bool) -> dict[str, Document]:
    zones: dict[str, Document] = {name: {"patterns": [f"{source}/{name}/**"]} for name in _MAY_IMPORT[preset]}
    if preset == "deep-modules":
        modules = f"{source}/modules"
        zones["modules"] = {"patterns": [f"{modules}/**"], "autoDiscover": [modules], "publicFiles": [_INDEX]}
        zones["app"] = {"patterns": [f"{source}/**"]}
        zones["tests"] = {"patterns": ["test/**", "tests/**", "e2e/**"]}
    elif preset == "bulletproof":
        zones["features"]["autoDiscover"] = [f"{source}/features"]
        zones["shared"]["patterns"] = [f"{source}/{folder}/**" for folder in _SHARED]
        if has_public_files:
            zones["features"]["publicFiles"] = [_INDEX]
    elif preset == "feature-sliced" and has_public_files:
        for name in _SLICED[1:-1]:
            zones[name]["publicFiles"] = [f"{source}/{name}/*/{_INDEX}"]
        zones["entities"]["publicFiles"].append(f"{source}/entities/*/@x/*")
    return zones
