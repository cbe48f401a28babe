"""What the gate judges, and against what: the trees, and the configs and baselines that they hold."""

import contextlib
import copy
import os
from typing import NamedTuple

from code_kit.analyzer.languages import SOURCES
from code_kit.errors import UserError
from code_kit.index.git.branches import merge_base
from code_kit.index.project import BASELINE_PATH, CONFIG_PATH, Project
from code_kit.index.snapshots.base import Snapshot
from code_kit.index.snapshots.commits import commit_tree
from code_kit.index.snapshots.listing import Listing
from code_kit.paths import upwards
from code_kit.rules.baseline.file import NO_BASELINE, Baseline, load_baseline, parse_baseline
from code_kit.rules.config.loading import ConfigError, load_config, parse_config, required
from code_kit.rules.config.model import NO_RULES, Config


class Subject(NamedTuple):
    tree: Listing
    base: Listing | None
    config: Config
    baseline: Baseline
    base_config: Config | None
    """None if there is no base, or its config is not valid."""


def subject_of(tree: Listing, base_ref: str | None, draft: Config | None) -> Subject:
    """`tree` is the working tree, what is staged or a commit. Its own config counts, unless a `draft` is given."""
    base_commit = merge_base(tree.project, base_ref, tree.commit)
    base = commit_tree(tree.project, base_commit) if base_commit else None
    if base:
        tree.project = base.project = project_on_base(base, tree.project.relative("."))
    project, is_on_disk = tree.project, tree.slot == "work"
    config = draft or (load_config(project) if is_on_disk else config_in(tree))
    if not config and not (base and base.content(CONFIG_PATH) is not None):
        config = required(load_config(project))
    baseline = (load_baseline(project) or NO_BASELINE) if is_on_disk else baseline_in(tree)
    base, base_config = base and at_old_root(base, tree), None
    with contextlib.suppress(ConfigError):
        base_config = (config_in(base) or NO_RULES) if base else None
    return Subject(tree, base, config or NO_RULES, baseline, base_config)


def project_on_base(base: Listing, folder: str) -> Project:
    """The project that a folder of the root belonged to on the base: a branch may have deleted its config."""
    project = base.project
    for inner in upwards(folder):
        if inner and base.is_file(project.from_top(f"{inner}/{CONFIG_PATH}")):
            return project._replace(root=project.absolute(inner), prefix=f"{project.prefix}{inner}/")
    return project


def at_old_root(base: Listing, tree: Listing) -> Listing:
    """The base as seen from where the project was, if the branch moved it: its config and most of its sources."""
    project = tree.project
    if base.is_file(project.from_top(CONFIG_PATH)):
        return base
    for path in base.json_files(f"**/{CONFIG_PATH}"):
        prefix = path.removesuffix(CONFIG_PATH)
        sources = [source.removeprefix(prefix) for source in base.below(prefix) if source.endswith(SOURCES)]
        if not tree.is_file(path) and 2 * sum(map(tree.is_file, map(project.from_top, sources))) > len(sources):
            moved = copy.copy(base)
            moved.project = project._replace(root=os.path.normpath(os.path.join(project.top, prefix)), prefix=prefix)
            return moved
    return base


def config_in(snapshot: Snapshot) -> Config | None:
    data = _content(snapshot, CONFIG_PATH)
    return None if data is None else parse_config(snapshot.project, data)


def baseline_in(snapshot: Snapshot) -> Baseline:
    data = _content(snapshot, BASELINE_PATH)
    return NO_BASELINE if data is None else parse_baseline(snapshot.project, data)


def _content(snapshot: Snapshot, path: str) -> bytes | None:
    try:
        return snapshot.content(path)
    except OSError as error:
        raise UserError(f"{path} cannot be read from git: {error}. Run git fetch, or clone again.") from None
