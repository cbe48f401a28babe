"""What is timed. A group sets a clone up and returns its scenarios, which then run in turns."""

from collections.abc import Callable
from typing import NamedTuple

from benchmarks.measure import Effort, Scenario
from benchmarks.scenarios import all_rules, checks, commands, editor, hooks, lanes, many_rules, moving
from benchmarks.workspace import Workspace


class Group(NamedTuple):
    title: str
    scenarios: Callable[[Workspace, dict[str, str]], list[Scenario]]
    """Takes the clone, and the program of each peer by its name."""
    effort: Effort


GROUPS = {
    "rules": Group("Checking all rules", all_rules.beside_peers, Effort(7, 3.0)),
    "checks": Group("Checking the layers", checks.beside_peers, Effort(7, 3.0)),
    "branches": Group("Branches and worktrees", checks.on_other_trees, Effort(5, 2.5)),
    "commands": Group("Commands, with one file changed", commands.scenarios, Effort(3, 0.7)),
    "hooks": Group("Hook events", hooks.events, Effort(15, 0.7)),
    "rule-hooks": Group("The hook and the gate with all rules", all_rules.hook_and_commands, Effort(9, 1.5)),
    "rule-commands": Group("Commands with all rules", all_rules.each_command, Effort(3, 0.7)),
    "many-rules": Group("With and without fifty forbid rules", many_rules.scenarios, Effort(15, 3.0)),
    "move": Group("Moving a folder", moving.scenarios, Effort(7, 12.0)),
    "lanes": Group("With a lead and lanes", lanes.scenarios, Effort(15, 0.6)),
    "editor": Group(
        "The language server with all rules, from an edit to its diagnostics", editor.scenarios, Effort(25, 5.0)
    ),
}
