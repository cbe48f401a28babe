import random

import pytest
from plan_support import story

from code_kit.rules.team.planning.markdown import STATUSES, read_requirements, read_stories

CLEAN = "# Plan\n\n" + story(1) + story(2, "web", "ORD-1, ORD-2", "ST-1", "in progress")


def read(text):
    stories, problems = read_stories("plan.md", text if isinstance(text, bytes) else text.encode())
    return stories, sorted([*problems, *(note for one in stories for note in one.problems)])


def facts(text):
    stories, problems = read(text)
    assert not problems
    return [(one.id, one.lane, one.requirements, one.depends_on, one.status) for one in stories]


def test_a_story_is_a_heading_and_four_lines():
    assert facts(CLEAN) == [
        ("ST-1", "core", ["ORD-1"], [], "todo"),
        ("ST-2", "web", ["ORD-1", "ORD-2"], ["ST-1"], "in progress"),
    ]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_byte_order_mark_line_ends_and_accents_change_nothing(line_end, encoding):
    text = story(1) + story(2, status="later")
    title = "Réserver\u2028à Åre 予約"
    stories, problems = read(text.replace("Story 1", title).replace("\n", line_end).encode(encoding))
    assert stories[0].title == title
    assert ([stories[0]._replace(title="Story 1"), stories[1]], problems) == read(text)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n**", "\n- **"),
        CLEAN.replace(":**", "**:").replace("todo", "TODO  ").replace("core", "`core`"),
        CLEAN.replace("ST-1 ", "ST-1: ").replace("**Status:** todo", "#### ST-1 notes"),
        f"````md\n```\n{story(7)}````\n<!--\n{story(8)}-->\n{CLEAN}## Later\n**Status:** unknown\n",
    ],
)
def test_other_spellings_examples_and_comments_read_the_same(text):
    assert facts(text) == facts(CLEAN)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (story(1, status="finished"), 6, '"finished"'),
        (story(1, lane=""), 3, "no lane"),
        (story(1).replace("**Lane:**", "Lane:"), 1, "no lane"),
        (story(1, requirements="the orders"), 4, "BOOK-4"),
        (story(1, depends_on="the login"), 5, "ST-1"),
        (story(1, depends_on="ST-2\u2013ST-4"), 5, "range"),
        (story(1, depends_on="ST-2 to ST-4"), 5, "range"),
        (story(1, requirements="ORD-1..3, ORD-7"), 4, "range"),
        (story(1) + "**status:** done", 8, "second **Status:**"),
        (story(1) + "## ST-2 Too high", 8, "### ST-2"),
        (story(1) + "###st2 Squeezed", 8, "### ST-2"),
        (story(1) + "```\n" + story(2), 8, "no closing ```"),
    ],
)
def test_what_is_malformed_is_named_with_its_line(text, line, words):
    (problem,) = read(text)[1]
    assert problem.located().startswith(f"plan.md:{line}  ")
    assert words in problem.message


def test_any_damage_gives_stories_and_notes_that_point_into_the_file():
    chance = random.Random(1)
    pieces = [b"### ST-", b"**Lane:**", b"**Status:**", "\n**\u017ftatus:** done\n".encode(), b"\n"]
    pieces += [b"\n**Requ\xc4\xb0rements:** A-1\n", b"```", b"<!--", b"-->", b"\r", b"\xff", b"\0", b"9" * 5000, b"#"]
    for _ in range(1500):
        data = bytearray(CLEAN.encode())
        for _ in range(chance.randint(1, 6)):
            start = chance.randrange(len(data) + 1)
            data[start : start + chance.choice([0, 1, 20])] = chance.choice([*pieces, chance.randbytes(3), b""])
        stories, problems = read(bytes(data))
        lines = [*bytes(data).splitlines(), b""]
        assert all(one.id.encode() in lines[one.line - 1] and one.status in STATUSES for one in stories)
        assert all(1 <= note.line <= len(lines) for note in problems + read_requirements("a.md", bytes(data))[1])
