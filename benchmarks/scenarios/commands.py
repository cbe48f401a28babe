"""Every command that needs only import rules, each after a new edit to one file."""

import json
from functools import partial
from pathlib import PurePosixPath

from benchmarks.history import DEPTH
from benchmarks.layers import relative_specifier
from benchmarks.measure import Scenario
from benchmarks.processes import Call
from benchmarks.scenarios.common import command, printing, warm_baseline
from benchmarks.workspace import Workspace

VERIFY = f"verify --base HEAD~{DEPTH}"
ABOUT_ONE_FILE = ("graph", "imports PATH", "trace PATH", "why PATH TO", "affected PATH", "precheck PATH")
ABOUT_THE_GRAPH = (
    *(f"graph --format {name}" for name in ("json", "dot", "mermaid", "html")),
    *("cycles", "find NAME", "find --orphans --json", "sql QUERY", "diff --config DRAFT", "init --dry-run"),
)


def scenarios(workspace: Workspace, programs: dict[str, str]) -> list[Scenario]:
    workspace.adopt({})
    return each_command(workspace)


def each_command(workspace: Workspace) -> list[Scenario]:
    probe = workspace.probe
    timed = partial(command, workspace)
    name = PurePosixPath(probe.imported).stem
    # The draft lets the edited file's layer import every other.
    loosened = {"mayImport": [layer.name for layer in workspace.layers if layer != probe.layer]}
    layers = [layer | loosened if layer["name"] == probe.layer.name else layer for layer in workspace.config["layers"]]
    workspace.write("draft.json", json.dumps(workspace.config | {"layers": layers}), workspace.scratch)

    def precheck() -> Call:
        workspace.edit(probe.legal)
        content = workspace.new_import(relative_specifier(probe.path, probe.forbidden)) + probe.text
        return workspace.code_kit("precheck", probe.path, stdin=content)

    def doctor() -> Call:
        workspace.prepare_with("install", "--host", "claude")  # In the clone, so that it has hooks to try.
        workspace.git("add", "-f", ".claude/settings.json")  # A repository may ignore the folder.
        workspace.edit(probe.legal)
        return workspace.code_kit("doctor")

    listed = [
        warm_baseline(workspace),
        timed("index"),
        timed("imports", probe.path),
        timed("imports PATH", probe.legal),
        timed("graph"),
        timed("graph --format json", '"edges"'),
        timed("graph --format dot", "digraph"),
        timed("graph --format mermaid", "-->"),
        timed("graph --format html", "</html>"),
        timed("check", probe.layer.name),
        Scenario("precheck PATH", precheck, printing(PurePosixPath(probe.forbidden).stem, (1,))),
        timed("trace PATH", probe.layer.name),
        timed("why PATH TO", name, TO=probe.imported),
        timed("affected PATH", probe.path),
        timed("cycles"),
        timed("find NAME", probe.imported, NAME=name),
        timed("find --orphans --json", "{"),
        timed("sql QUERY", QUERY="SELECT kind, count(*) FROM imports GROUP BY kind"),
        timed("diff --config DRAFT", probe.layer.name, DRAFT=str(workspace.scratch / "draft.json")),
        timed("fix --dry-run --json", "remaining", (0, 1)),
        timed("init --dry-run"),
        timed("adapters"),
        timed("install --host codex --dry-run", "hook"),
        Scenario("doctor", doctor, printing("0 problems"), warms_up=not workspace.is_large),
    ]
    if workspace.depth == DEPTH:
        # It fails where the last commits added a violation. Its warm-up parses the base's files.
        listed.append(timed(VERIFY, " against ", (0, 1))._replace(warms_up=True))
    return listed
