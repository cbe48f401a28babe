"""Judges the uncommitted changes by the rules for a write, since a shell command can write anything."""

import os
import zlib
from collections.abc import Iterable

from code_kit.files import read_existing
from code_kit.index.git.checkout import uncommitted
from code_kit.index.project import Project
from code_kit.rules.team.actors import Actor
from code_kit.rules.team.log import rewrite_problem, uncommitted_growth
from code_kit.rules.team.ownership import LOG_PATH, STATE_PATH, Team, is_local
from code_kit.rules.team.writes import write_problem

Stamps = dict[str, str]
"""For each file, something that changes when the file does."""
_DELETED = ""
_MAX_READ_BYTES = 1 << 18


def stamps_of(project: Project, paths: Iterable[str]) -> Stamps:
    return {path: _stamp(project.absolute(path)) for path in paths}


def uncommitted_work(project: Project) -> Stamps:
    work = (path for path in uncommitted(project) if not is_local(path) and not path.startswith(STATE_PATH + "/"))
    return stamps_of(project, work)


def audit(team: Team, actor: Actor, changes: Stamps) -> dict[str, str]:
    """What is wrong with each change that the actor may not make."""
    problems = {}
    for path, stamp in changes.items():
        if path != LOG_PATH:
            problem = write_problem(team, actor, path, deletes=stamp == _DELETED)
        else:  # A commit that failed leaves its entries behind.
            problem = rewrite_problem(uncommitted_growth(team.project))
        if problem:
            problems[path] = problem
    return problems


def _stamp(path: str) -> str:
    try:
        info = os.lstat(path)
    except OSError:
        return _DELETED
    # By content where that is cheap, since `git stash pop` writes other people's changes anew.
    content = read_existing(path) if info.st_size <= _MAX_READ_BYTES else None
    return f"{info.st_size} {info.st_mtime_ns if content is None else zlib.crc32(content)}"
