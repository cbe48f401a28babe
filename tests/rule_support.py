"""Judges a small project inside the test's process."""

import json
import tempfile

from support import Repo

from code_kit.index.project import locate
from code_kit.index.workspace import ask_once
from code_kit.rules.config.loading import parse_config
from code_kit.rules.judge import judge


def violations(files, **fields):
    with tempfile.TemporaryDirectory() as folder:
        project = locate(Repo(folder).write(files).root)
        config = parse_config(project, json.dumps({"version": 1, **fields}).encode())
        return ask_once(project, lambda workspace: judge(workspace.graph(config.graph_options), config))


def pairs(files, **fields):
    """Each violation as (importer, target)."""
    return {(found.entry.source, found.entry.target or found.entry.package) for found in violations(files, **fields)}


def layer(name, **fields):
    return {"name": name, "paths": [f"{name}/**"], "mayImport": [], **fields}


def importing(*specifiers):
    return "".join(f"import '{specifier}';\n" for specifier in specifiers)
