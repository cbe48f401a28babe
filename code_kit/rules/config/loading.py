"""Reads a config from disk or from a snapshot. A valid one is remembered, as validating it is slow to start."""

import os
from typing import Any

from code_kit.errors import UserError
from code_kit.index.memo import remembered
from code_kit.index.project import CONFIG_PATH, Project
from code_kit.rules.config.model import NO_RULES, SCHEMA_PATH, Config
lazy from code_kit.rules.config.validation import validate


class ConfigError(UserError):
    def __init__(self, name: str, problems: list[str]) -> None:
        super().__init__("\n  ".join([f"{name} is not a valid config:", *problems]))


def load_config(project: Project, path: str | None = None) -> Config | None:
    """The config at `path`, or else the project's own, if it has one. Raises ConfigError."""
    location = path or os.path.join(project.root, CONFIG_PATH)
    try:
        with open(location, "rb") as file:
            config = parse_config(project, file.read(), path or CONFIG_PATH)
        config.is_draft = os.path.realpath(location) != os.path.realpath(project.absolute(CONFIG_PATH))
        return config
    except OSError as error:
        if path or os.path.lexists(location):
            raise ConfigError(path or CONFIG_PATH, [f"it cannot be read: {error.strerror}"]) from None
        return None


def parse_config(project: Project, data: bytes, name: str = CONFIG_PATH) -> Config:
    def valid_config(data: bytes) -> Any:
        document, problems = validate(data)
        if problems:
            raise ConfigError(name, problems)
        config = Config(document)
        return document, [kind.name for kind in config.kinds], config.edits_need_loads, config.edits_need_whole_graph

    document, *needs = remembered(project, valid_config, data, reads=lambda: [SCHEMA_PATH])
    config = Config(document)
    # With these known, most writes are let through without importing the kinds of rule.
    config.kinds_in_use, config.edits_need_loads, config.edits_need_whole_graph = needs
    return config


def required(config: Config | None) -> Config:
    if config is None or config is NO_RULES:
        raise UserError(f"There is no {CONFIG_PATH} here or in a folder above. Draft one with: code-kit init")
    return config
