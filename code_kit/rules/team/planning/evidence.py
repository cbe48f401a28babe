"""Where requirements and stories are named outside the plan: in test titles, commits, the branch and spec-checks."""

import contextlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from code_kit.analyzer.languages import SCRIPTS
from code_kit.files import read_existing
from code_kit.index import git
from code_kit.index.git.checkout import current_branch
from code_kit.index.project import Project, as_bytes
from code_kit.index.snapshots.listing import Listing
from code_kit.rules.team.planning.markdown import REQUIREMENT_ID, STORY_ID, Story
from code_kit.rules.team.prerequisites import has_requirement_table, spec_check_path

_TEST_FILE = re.compile(r"(?:^|/)(?:tests?/|__tests__/|e2e/|test_[^/]*$)|[._-](?:test|spec|cy)\.\w+$")
_COMMENTED_OUT = re.compile(r"(?ms)^[ \t]*(?://[^\n]*|/\*.*?(?:\*/|\Z))")
# A call on the result of another, as in `test.each(table)("title")`, is taken for a test too.
_TITLE = re.compile(
    r"(?:\b(?:describe|it|test|suite|context|specify)(?:\.(?!todo\b|skip\b)\w+)*|[)`])"
    r"""\(\s*(?P<quote>['"`])(?P<title>(?:\\.|(?!(?P=quote))[^\\\n])*)"""
)


class SpecCheck(NamedTuple):
    path: str
    """Absolute."""
    passes: bool
    """Whether the gate lets the lane write."""
    missing: list[str]
    """The story's requirements that the report leaves out."""


def spec_check_of(project: Project, story: Story, worktree: str) -> SpecCheck:
    path = os.path.join(worktree, project.from_top(spec_check_path(story.branch)))
    report = read_existing(path) or b""
    named = REQUIREMENT_ID.findall(report.decode(errors="replace"))
    return SpecCheck(path, has_requirement_table(report), [name for name in story.requirements if name not in named])


def tests_naming(snapshot: Listing) -> dict[str, list[str]]:
    """The test files that name each requirement: in a title for JS and TS, and anywhere for other languages."""
    project = snapshot.project
    tests = defaultdict(list)
    for path in map(project.from_root, snapshot.below(project.prefix)):
        if _TEST_FILE.search(path) and not path.endswith((".md", ".json", ".snap")):
            with contextlib.suppress(OSError):
                for name in set(_named_in(path, (snapshot.content(path) or b"").decode(errors="replace"))):
                    tests[name].append(path)
    return tests


def stories_behind(snapshot: Listing, named_paths: list[str]) -> dict[str, set[str]]:
    """For each file at or below some paths, the stories that its commits name."""
    project = snapshot.project
    stories: dict[str, set[str]] = defaultdict(set)
    tip = snapshot.commit or (project.git_dir and git.find_commit(project.top, "HEAD"))
    if not tip:
        return stories
    options = ("-z", "--name-only", "--no-renames")
    paths = (as_bytes(project.from_top(path) or ".") for path in named_paths)
    log = git.run(project.top, "log", *options, "--format=%x01%B", "-E", "--grep=ST-[0-9]", tip, "--", *paths)
    named: list[str] = []
    for entry in git.fields(log):
        if entry.startswith("\x01"):
            named = STORY_ID.findall(entry)
        else:
            stories[project.from_root(entry.removeprefix("\n"))].update(named)
    return stories


def story_of_branch(snapshot: Listing) -> set[str]:
    """The story that the checked-out `<lane>/st-n` branch names, if any. A commit is on no branch."""
    found = not snapshot.commit and re.fullmatch(r"(?i).+/(st-[0-9]+)", current_branch(snapshot.project))
    return {found[1].upper()} if found else set()


def _named_in(path: str, text: str) -> Iterable[str]:
    if "\0" in text or not REQUIREMENT_ID.search(text):
        return ()
    if path.endswith(SCRIPTS):
        text = "\n".join(found["title"] for found in _TITLE.finditer(_COMMENTED_OUT.sub("", text)))
    return REQUIREMENT_ID.findall(text)
