"""The other checkers: how each is installed, configured, called and read."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

from benchmarks import SetupError
from benchmarks.layers import Layer, Pair
from benchmarks.processes import Outcome, output_of

VERSIONS = {"fallow": "4.3.0", "rev-dep": "2.19.1", "dependency-cruiser": "18.9.1"}
_TYPESCRIPT = "5.9.3"  # dependency-cruiser reads TypeScript only with the compiler beside it.
_MIN_NODE = 26
_PROGRAMS = {
    # The native binaries, because their Node wrappers would add a start-up that the tools do not need.
    "fallow": "@fallow-cli/*/fallow",
    "rev-dep": "@rev-dep/*/bin/rev-dep",
    "dependency-cruiser": ".bin/depcruise",
}


def install(folder: Path, names: list[str]) -> dict[str, str]:
    """Installs the pinned peers, unless they are there already. Returns the programs of those named."""
    if not names:
        return {}
    version = node_version()
    if not version or int(version.split(".")[0]) < _MIN_NODE:
        raise SetupError(
            f"The peers need Node {_MIN_NODE} or later, and PATH has {version or 'none'}. "
            "Put a newer one first on PATH, or pass --peers none."
        )
    manifest = json.dumps({"private": True, "dependencies": VERSIONS | {"typescript": _TYPESCRIPT}})
    stamp = folder / "installed.json"
    if not stamp.exists() or stamp.read_text() != manifest:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "package.json").write_text(manifest)
        output_of("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", cwd=folder)
        stamp.write_text(manifest)
    programs = {name: str(path) for name in names for path in (folder / "node_modules").glob(_PROGRAMS[name])}
    if missing := set(names) - set(programs):
        raise SetupError(f"npm has no build of {', '.join(sorted(missing))} for this platform. Narrow --peers.")
    return programs


def node_version() -> str | None:
    return output_of("node", "--version").removeprefix("v") if shutil.which("node") else None


def config_files(layers: list[Layer], *, has_tsconfig: bool, with_cycles: bool = False) -> dict[str, str]:
    """The same layers for each peer, with no other check switched on but perhaps that for cycles."""
    denied = {layer.name: [glob for other in layer.forbidden(layers) for glob in other.globs] for layer in layers}
    restricted = [layer for layer in layers if denied[layer.name]]
    fallow = {
        "zones": [{"name": layer.name, "patterns": layer.globs} for layer in layers],
        "rules": [{"from": layer.name, "allow": layer.allowed} for layer in layers],
    }
    rev_dep = [
        {"name": layer.name, "pattern": glob, "deny": denied[layer.name]}
        for layer in restricted
        for glob in layer.globs
    ]
    cruiser: list[dict[str, Any]] = [
        {
            "name": f"layer-{number}",
            "severity": "error",
            "from": {"path": list(map(_regex, layer.globs))},
            "to": {"path": list(map(_regex, denied[layer.name]))},
        }
        for number, layer in enumerate(restricted)
    ]
    cycles = {"circularImportsDetection": {"enabled": True, "ignoreTypeImports": True}} if with_cycles else {}
    if with_cycles:
        circular = {"circular": True, "viaOnly": {"dependencyTypesNot": ["type-only"]}}
        cruiser.append({"name": "cycle", "severity": "warn", "from": {}, "to": circular})
    options: dict[str, Any] = {"tsPreCompilationDeps": True, "skipAnalysisNotInRules": True}
    if has_tsconfig:
        options["tsConfig"] = {"fileName": "tsconfig.json"}
    documents = {
        ".fallowrc.json": {"boundaries": fallow},
        "rev-dep.config.json": {
            "configVersion": "1.0",
            "rules": [{"path": ".", "followMonorepoPackages": True, "moduleBoundaries": rev_dep, **cycles}],
        },
        ".dependency-cruiser.json": {"forbidden": cruiser, "options": options},
    }
    return {path: json.dumps(document, indent=2) + "\n" for path, document in documents.items()}


def arguments(name: str, layers: list[Layer], *, cached: bool, with_cycles: bool) -> list[str]:
    if name == "fallow":
        only = [] if with_cycles else ["--only-rules", "boundary-violation"]
        return ["architecture", *only, "-q", "--format", "json", *([] if cached else ["--no-cache"])]
    if name == "rev-dep":
        return ["config", "run", "--format", "json"]
    # Its JSON holds the whole graph, which would slow it down. Its text holds only the violations.
    folders = sorted({path.partition("/")[0] for layer in layers for path in layer.files})
    return [*folders, "--config", ".dependency-cruiser.json", "--output-type", "err"]


def violations(name: str, outcome: Outcome) -> set[Pair]:
    """Raises ValueError or LookupError unless the peer finished its check."""
    if name == "dependency-cruiser":  # It exits with the number of violations.
        if not re.search(r"\b[1-9]\d* modules, \d+ dependencies cruised", outcome.stdout):
            raise ValueError("no summary")
        return set(re.findall(r"error layer-\d+: (.+?)\s+→\s+(.+)", outcome.stdout))
    if outcome.code not in (0, 1):
        raise ValueError("wrong exit code")
    document = json.loads(outcome.stdout)
    if name == "fallow":
        details = (found["details"] for found in document["findings"] if found["rule"] == "boundary-violation")
        return {(found["from_path"], found["to_path"]) for found in details}
    issues = document["rules"][0]["checks"]["moduleBoundaries"]["issues"]
    return {(found["filePath"], found["importPath"]) for found in issues or ()}


def _regex(glob: str) -> str:
    wildcards = {"**/": "(?:.*/|)", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    pattern = re.sub(r"\*\*/|\*\*|[*?.+^$|(){}\[\]\\]", lambda found: wildcards.get(found[0], "\\" + found[0]), glob)
    return f"^{pattern}$"
