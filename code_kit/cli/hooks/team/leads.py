"""Finds the projects with a `lead` that an event concerns. Without one, the rules for teams are not even loaded."""

import os

from code_kit.cli.hooks.events import Event
from code_kit.cli.hooks.rules_in_force import RulesInForce
from code_kit.files import read_existing
from code_kit.index.project import CONFIG_PATH, Project
from code_kit.rules.config.loading import ConfigError
from code_kit.rules.config.model import Config

TeamConfigs = dict[Project, Config | None]
"""None stands for a config that has a `lead`, but is not valid."""


def led_projects(event: Event, rules: RulesInForce) -> TeamConfigs:
    """The session's own comes first, and stands for all its worktrees, so that no worktree can change its rules."""
    configs: TeamConfigs = {}
    folders = dict.fromkeys(
        [event.home, event.cwd, *event.roots, *(os.path.dirname(edit.path) for edit in event.edits)]
    )
    for project in dict.fromkeys(map(rules.locate, folders)):
        if any(_is_part(project, known) for known in configs):
            continue
        try:
            if (config := rules.config(project)) and config.has_lead:
                configs[project] = config
        except ConfigError:
            if b'"lead"' in (read_existing(project.absolute(CONFIG_PATH)) or b""):
                configs[project] = None
    return configs


def _is_part(project: Project, whole: Project) -> bool:
    return bool(whole.common_dir) and project.common_dir == whole.common_dir and project.prefix.startswith(whole.prefix)
