"""Recognises the ways in which a script keeps git's hooks from running."""

import re

from code_kit.analyzer.shell.git import GitCall
from code_kit.rules.team.shell.history import COMMITTING

_KEY = "core.hookspath"
_HOOKS_OFF = frozenset(("HUSKY=0", "LEFTHOOK=0", "LEFTHOOK=false"))
_SUBCOMMANDS = ("get", "list", "set", "unset", "remove-section", "rename-section")


def skips_hooks(call: GitCall) -> bool:
    return (
        call.has("--no-verify", "--no-verif", "--no-veri")  # git takes any prefix that is unambiguous.
        or (call.action == "commit" and call.has("-n"))
        or any(override.lower().startswith(f"{_KEY}=") for override in call.config_overrides)
        or (call.action in (*COMMITTING, "push") and not _HOOKS_OFF.isdisjoint(call.prefix))
        or (call.action == "config" and _changes_hooks_path(call))
    )


def overrides_hooks_path(text: str) -> bool:
    """Whether it sets a variable that gives git another `core.hooksPath`."""
    return "GIT_CONFIG_" in text and bool(re.search(rf"GIT_CONFIG_(KEY_\w+=\W*|PARAMETERS=[^;&|\n]*)(?i:{_KEY})", text))


def _changes_hooks_path(call: GitCall) -> bool:
    """Since git 2.46, what to do may be a subcommand as well as an option."""
    operands = [operand.lower() for operand in call.operands]
    modes = [name.removeprefix("--") for name, _ in call.options]
    if operands and operands[0] in _SUBCOMMANDS:
        modes.append(operands.pop(0))
    if any(mode.startswith(("rem", "ren")) for mode in modes):
        return "core" in operands
    if operands[:1] != [_KEY] or any(mode.startswith("get") for mode in modes):
        return False
    return len(operands) > 1 or any(mode.startswith("unset") for mode in modes)
