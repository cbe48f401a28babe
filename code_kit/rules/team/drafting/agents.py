"""The file that tells Claude Code about a lane's agent. It is made on accepting, to follow the draft's edits."""

import contextlib
import glob
import json
import os
import re

from code_kit.files import read_user_file
from code_kit.index.project import Project
from code_kit.rules.config.loading import ConfigError, load_config
from code_kit.rules.config.model import Config
from code_kit.rules.team.config import Lane
from code_kit.rules.team.drafting.lanes import slug
from code_kit.rules.team.ownership import Team
from code_kit.wording import listed

AGENTS_PATH = ".claude/agents"
_TEMPLATE = """\
---
name: {agent}
description: {description}
---

You work in the {lane} lane. You may change:

{paths}

code-kit refuses a write to another lane's files. If one of them must change, stop, and tell the lead what and why.

- Work on a branch called `{lane}/<topic>`, or `{lane}/st-<n>` for a story of the plan.
{spec_rules}\
- Before you change a file, `code-kit trace <file>` shows its layer, what it may import, and what imports it.
- When code-kit refuses something, follow its advice. Do not work around it.
- Leave no placeholder in the code, and no mock outside the tests.
- Commit your work before you finish.
"""
_SPEC_RULES = """\
- Before any code, compare your task with the specs in `{specs}`, as code-kit's spec-check skill describes. Your writes
  are refused until its report is saved.
- Put each requirement's ID in the title of a test that proves it, and the story's ID in each commit message.
"""


def missing_agents(project: Project, draft: Config, *, of_all_lanes: bool) -> dict[str, bytes]:
    """The files for the lanes that a draft adds, or for all its lanes. Never one whose path or agent is there."""
    known = _defined_agents(project)
    with contextlib.suppress(ConfigError):
        if not of_all_lanes and (live := load_config(project)) and live.has_lead:
            known |= {lane.agent for lane in Team(project, live).lanes.values()}
    files: dict[str, bytes] = {}
    team = Team(project, draft)
    for lane in team.lanes.values() if draft.has_lead else ():
        path = f"{AGENTS_PATH}/{slug(lane.agent)}.md"
        if lane.agent not in known and not os.path.lexists(project.absolute(path)):
            files.setdefault(path, _text(lane, team.specs_path).encode())
    return files


def _defined_agents(project: Project) -> set[str]:
    """An agent is known by the name in its front matter, whatever its file is called."""
    paths = filter(os.path.isfile, glob.glob(f"{glob.escape(project.absolute(AGENTS_PATH))}/**/*.md", recursive=True))
    texts = ((read_user_file(path) or b"").decode(errors="replace") for path in paths)
    return {found[1].strip().strip("\"'") for text in texts if (found := re.search(r"(?m)^name:(.*)", text))}


def _text(lane: Lane, specs: str | None) -> str:
    paths = [f"- `{path}`" for path in lane.paths.patterns] + [f"- but not `{path}`" for path in lane.exclude.patterns]
    description = f"Makes changes in the {lane.name} lane. Use it for any work on {listed(lane.paths.patterns)}."
    agent = lane.agent if re.fullmatch(r"[a-z]\w*-[\w-]+", lane.agent) else json.dumps(lane.agent)
    description = json.dumps(description, ensure_ascii=False)
    spec_rules = _SPEC_RULES.format(specs=specs) if specs else ""
    return _TEMPLATE.format(
        agent=agent, description=description, lane=lane.name, paths="\n".join(paths), spec_rules=spec_rules
    )
