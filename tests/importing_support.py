"""Translates another tool's config in a small project, and judges the project by the draft."""

import json
import os
import tempfile
from typing import NamedTuple

from support import Repo

from code_kit.index.project import locate
from code_kit.index.workspace import ask_once
from code_kit.rules.config.loading import parse_config
from code_kit.rules.config.model import NO_RULES
from code_kit.rules.importing.registry import translate_files
from code_kit.rules.judge import judge


class Outcome(NamedTuple):
    config: dict
    untranslated: dict
    notes: list
    violations: list

    @property
    def pairs(self):
        return {(found.entry.source, found.entry.target or found.entry.package) for found in self.violations}

    def targets_of(self, source):
        return {target for importer, target in self.pairs if importer == source}


def translated(name, document, files=(), existing=None):
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(folder, git=False).write({name: document, **dict(files)})
        project = locate(repo.root)

        def work(workspace):
            graph = workspace.graph(NO_RULES.graph_options)
            translation = translate_files([project.absolute(name)], graph, {"version": 1, **(existing or {})})
            config = parse_config(project, json.dumps(translation.config).encode())
            violations = judge(workspace.graph(config.graph_options), config)
            return Outcome(translation.config, dict(translation.untranslated), translation.notes, list(violations))

        return ask_once(project, work)


def printed(rules, files=(), **settings):
    """As `eslint --print-config` has it."""
    settings = {f"boundaries/{key.replace('_', '-')}": value for key, value in settings.items()}
    return translated("printed.json", {"plugins": ["@"], "settings": settings, "rules": rules}, files)


def each_importing_all(*paths, form="import '{}';"):
    def specifier(source, target):
        return "./" + os.path.relpath(target, os.path.dirname(source) or ".").replace(os.sep, "/")

    return {path: "\n".join(form.format(specifier(path, other)) for other in paths if other != path) for path in paths}
