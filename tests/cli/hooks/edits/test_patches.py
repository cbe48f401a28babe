import contextlib
import difflib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from code_kit.cli.hooks.edits import Unreproducible
from code_kit.cli.hooks.edits.patches import edits_in


def updated(text, *lines):
    (edit,) = edits_in("\n".join(["*** Begin Patch", "*** Update File: a.ts", *lines, "*** End Patch"]))
    return edit.apply(text)


@pytest.mark.parametrize(
    ("text", "lines", "expected"),
    [
        ("a\nb\na\n", ["@@ b", "-a", "+c"], "a\nb\nc\n"),
        ("a\nb\n", ["@@ a", "+c"], "a\nb\nc\n"),
        ("a\nb\na\n", ["-a", "+c", "*** End of File"], "a\nb\nc\n"),
        ("a \na\n", ["-a", "+c"], "a \nc\n"),
        ("  a\nb\n", [" a", "+c"], "  a\nc\nb\n"),
        ("“a” \u2014 b\n", ['-"a" - b', "+c"], "c\n"),
        ("a\r\nb\r\n", [" a\r", "-b\r", "+c\r", ""], "a\nc\n"),
        ("*** Add File: b\n", [" *** Add File: b", "+c"], "*** Add File: b\nc\n"),
    ],
)
def test_an_update_is_applied_as_codex_does(text, lines, expected):
    assert updated(text, *lines) == expected


def test_context_that_is_not_there_cannot_be_reproduced():
    with pytest.raises(Unreproducible):
        updated("a\n", "-b", "+c")


@given(st.lists(st.integers(0, 40), unique=True, min_size=1), st.lists(st.integers(0, 40), unique=True))
def test_a_diff_applies_to_its_own_result(old, new):
    old, new = ([f"line {number}" for number in numbers] for numbers in (old, new))
    diff = ["@@" if line.startswith("@@") else line for line in difflib.unified_diff(old, new, lineterm="")][2:]
    assert updated("\n".join(old) + "\n", *diff) == "".join(line + "\n" for line in new)


LINES = [
    "*** Update File: a",
    "*** Add File: b",
    "*** Move to: c",
    "*** End of File",
    "@@",
    "@@ x",
    "+x",
    "-x",
    " x",
    "",
    "-",
    "?",
]


@given(st.lists(st.sampled_from(LINES)), st.sampled_from(["", "x", "x\n\nx\n"]))
def test_any_patch_is_applied_or_given_up(lines, text):
    for edit in edits_in("\n".join(lines)):
        with contextlib.suppress(Unreproducible):
            assert isinstance(edit.apply(text), str)
