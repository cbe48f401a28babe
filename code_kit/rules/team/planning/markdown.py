"""Reads the stories of a plan and the requirements of a spec. What is malformed becomes a note, never an error."""

import re
from typing import NamedTuple

from code_kit.notes import Note

TODO, IN_PROGRESS, REVIEW, DONE = STATUSES = ("todo", "in progress", "review", "done")
STORY_ID = re.compile(r"\bST-[0-9]+\b")
REQUIREMENT_ID = re.compile(r"\b(?!ST-)[A-Z][A-Z0-9]*-[0-9]+\b")
_HEADING = re.compile(r" {0,3}(#{1,3})[ \t]+(.*)")
_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})")
_FIELD = re.compile(r"(?i)\s*(?:[-*] +)?\*\*(Lane|Requirements|Depends on|Status)(?::\*\*|\*\*:)(.*)")
_LIKE_A_STORY = re.compile(r"(?i) {0,3}#+[ \t*]*ST[- ]?([0-9]+)")
_RANGE = re.compile(r"-[0-9]+ ?(?:[-\u2013\u2026]|\.{2,}|to) ?(?:[A-Z][A-Z0-9]*-[0-9]|[0-9]+(?:,|$))")
_NONE = re.compile(r"(?i)none\b|nothing\b|[-\u2013\u2014]$")


class Requirement(NamedTuple):
    id: str
    title: str
    file: str
    line: int

    @property
    def is_removed(self) -> bool:
        return self.title.lower().endswith("(removed)")


class Story(NamedTuple):
    id: str
    title: str
    file: str
    line: int
    lane: str
    requirements: list[str]
    depends_on: list[str]
    status: str
    field_lines: dict[str, int]
    problems: list[Note]

    @property
    def branch(self) -> str:
        return f"{self.lane}/{self.id.lower()}"

    def note(self, field: str, message: str) -> Note:
        return Note(self.file, self.field_lines.get(field, self.line), "plan", f"{self.id} {message}")


class Section(NamedTuple):
    level: int
    heading: str
    line: int
    body: list[tuple[int, str]]


def read_stories(path: str, data: bytes) -> tuple[list[Story], list[Note]]:
    """The stories, each with its own problems, and the problems of the rest of the file."""
    sections, problems = read_sections(path, data)
    stories = [_story(path, section, *named) for section in sections if (named := _named(section, STORY_ID))]
    known = {story.id for story in stories}
    for section in sections:
        for number, line in [(section.line, f"# {section.heading}"), *section.body]:
            if (near := _LIKE_A_STORY.match(line)) and f"ST-{near[1]}" not in known:
                problems.append(Note(path, number, "plan", f"This is no story. Write it as: ### ST-{near[1]} Title"))
    return stories, problems


def read_requirements(path: str, data: bytes) -> tuple[list[Requirement], list[Note]]:
    sections, problems = read_sections(path, data)
    found = [Requirement(*named, path, one.line) for one in sections if (named := _named(one, REQUIREMENT_ID))]
    return found, problems


def read_sections(path: str, data: bytes) -> tuple[list[Section], list[Note]]:
    """The text under each heading of level 1 to 3, without code blocks and comments."""
    sections = [Section(0, "", 1, [])]
    closing, opened_at = "", 0
    for number, line in enumerate(re.split(r"\r\n|\r|\n", data.decode("utf-8-sig", errors="replace")), 1):
        if closing == "-->":
            closing = "" if closing in line else closing
        elif closing:
            closing = "" if line.strip().startswith(closing) and not line.strip().strip(closing[0]) else closing
        elif fence := _FENCE.match(line):
            closing, opened_at = fence[1], number
        elif line.lstrip().startswith("<!--"):
            closing, opened_at = "" if "-->" in line else "-->", number
        elif heading := _HEADING.match(line):
            sections.append(Section(len(heading[1]), heading[2].strip(), number, []))
        else:
            sections[-1].body.append((number, line))
    unclosed = Note(path, opened_at, "plan", f"This block has no closing {closing}, so nothing after it was read.")
    return sections, [unclosed] if closing else []


def _named(section: Section, identifier: re.Pattern[str]) -> tuple[str, str] | None:
    found = identifier.match(section.heading) if section.level == 3 else None
    return (found[0], section.heading[found.end() :].lstrip(" \t:")) if found else None


def _story(path: str, section: Section, name: str, title: str) -> Story:
    story = Story(name, title, path, section.line, "", [], [], TODO, {}, [])
    values = dict.fromkeys(("Lane", "Requirements", "Depends on", "Status"), "")
    for number, line in section.body:
        if not (found := _FIELD.match(line)):
            continue
        field = found[1].casefold().capitalize()
        if field in story.field_lines:
            story.problems.append(Note(path, number, "plan", f"{name} has a second **{field}:** line. Keep one."))
        else:
            story.field_lines[field] = number
            values[field] = found[2].strip().strip("`")
    requirements = list(dict.fromkeys(REQUIREMENT_ID.findall(values["Requirements"])))
    depends_on = list(dict.fromkeys(STORY_ID.findall(values["Depends on"])))
    status = values["Status"].lower() or TODO
    if not values["Lane"]:
        story.problems.append(story.note("Lane", "has no lane. Add the line: **Lane:** NAME"))
    if not requirements and not _NONE.match(values["Requirements"]):
        story.problems.append(story.note("Requirements", "needs **Requirements:** with IDs such as BOOK-4, or none."))
    if values["Depends on"] and not depends_on and not _NONE.match(values["Depends on"]):
        story.problems.append(story.note("Depends on", "needs stories such as ST-1 after **Depends on:**, or none."))
    for field in ("Requirements", "Depends on"):
        if _RANGE.search(values[field]):
            story.problems.append(story.note(field, f"has a range after **{field}:**. List each ID."))
    if status not in STATUSES:
        story.problems.append(story.note("Status", f'has the status "{status[:40]}". Use: {", ".join(STATUSES)}.'))
        status = TODO
    return story._replace(lane=values["Lane"], requirements=requirements, depends_on=depends_on, status=status)
