"""The plugin's skills, and a project whose documents are their templates filled in."""

import re
from pathlib import Path

from plan_support import TEAM

SKILLS = Path(__file__).parent.parent / "skills"
NAMES = ("check", "dispatch", "init", "next", "review", "spec-check", "spec-design", "status")
DRAFT = ".claude/code-kit.draft.json"
RULES = {"version": 1, **TEAM, "lead": {"paths": ["docs/**", "*"]}}
STORY = {"BASE": "main", "BRANCH": "web/st-1", "NAME": "st-1", "WORKTREE": ".claude/worktrees/st-1"}
_VALUES = {"stage": "ready", "PREFIX": "ORD", "number": "1", "lane": "web", "story IDs": "none"}
_VALUES |= dict.fromkeys(["requirement ID", "requirement IDs"], "ORD-1")


def text_of(path):
    return (SKILLS / path).read_text("utf-8")


def filled(template, values=None):
    """A placeholder without a value gets some words."""
    values = _VALUES | (values or {})
    return re.sub(r"<(?!!--)([^<>]+)>", lambda found: values.get(found[1], "Some words"), text_of(template))


def documents():
    """ST-1 of the web lane delivers ORD-1."""
    places = {"docs/brief.md": "brief", "docs/specs/01-orders.md": "spec", "docs/plan.md": "plan"}
    return {path: filled(f"spec-design/{name}.md") for path, name in places.items()}


def team_files():
    """What the skill init adds to what the program writes."""
    files = {f".{name}": text_of(f"init/{name}.txt") for name in ("gitignore", "gitattributes")}
    return files | {"CLAUDE.md": filled("init/lead.md")}


def commands_in(text):
    """The lines of its shell blocks, and each piece of inline code."""
    blocks = re.findall(r"```sh\n(.*?)```", text, re.DOTALL)
    prose = re.sub(r"```.*?```", "", text, flags=re.DOTALL)
    return [line.strip() for block in blocks for line in block.splitlines()] + re.findall(r"`([^`]+)`", prose)


def command_of(skill, words, **values):
    """The skill's first command that holds `words`, with values for its words in capitals."""
    command = next(one for one in commands_in(text_of(f"{skill}/SKILL.md")) if words in one)
    return re.sub(r"\b[A-Z]{4,}\b", lambda found: values.get(found[0], found[0]), command)
