import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from code_kit.globs import GlobError, Globs, expand

NAMES = st.sampled_from(["a", "b", "ab", "ba", "aab", ".a", "a.b", "[a]", "(b)"])
WILD = st.sampled_from(["*", "**", "?", "a*", "*b", "*a*", "a?", "a**", "**b", "{a,b}", "{a,*b}", "{a/b,b}", "*.{a,b}"])
PATHS = st.lists(NAMES, min_size=1, max_size=5).map("/".join)


def naive(glob, path):
    """Expands braces, then matches with one backtracking regular expression."""
    if braces := re.search(r"\{(.*?)\}", glob):
        return any(naive(glob.replace(braces[0], choice, 1), path) for choice in braces[1].split(","))
    wildcards = {"**": ".*", "*": "[^/]*", "?": "[^/]"}
    segments = [
        "(?:[^/]+/)*"
        if segment == "**"
        else "".join(wildcards.get(part, re.escape(part)) for part in re.findall(r"\*\*|.", segment)) + "/"
        for segment in glob.split("/")
    ]
    return bool(re.fullmatch("".join(segments), path + "/"))


@settings(max_examples=400)
@given(st.lists(NAMES | WILD, min_size=1, max_size=4).map("/".join), st.lists(PATHS, min_size=5, max_size=20))
def test_agrees_with_a_naive_matcher(glob, paths):
    globs = Globs([glob], below=False)
    for path in paths:
        assert globs(path) == naive(glob, path)
        assert not globs(path) or (path + "/").startswith(tuple(globs.folders()))


@settings(max_examples=300)
@given(st.text("ab*?{},/\\.[]()!^$ \n", max_size=12), st.text("ab/.\n", max_size=8))
def test_any_text_is_a_glob(glob, path):
    assert Globs([glob, "**"])(path or "a")
    assert Globs([glob])(path) in (True, False)


@pytest.mark.parametrize(
    "glob",
    [
        *("src/domain/**", "./src/domain/**", "src/domain/", "src/domain", "/src/domain", "src\\domain\\**"),
        *(" src//domain ", "{./src/domain,./lib}", "src/{domain/,lib/}", "*/domain"),
    ],
)
def test_ways_to_write_a_folder(glob):
    paths = ["src/domain/a.ts", "src/domain/deep/.b.ts", "src/domain2/a.ts", "src/a.ts", "x/src/domain/a.ts"]
    assert list(filter(Globs([glob]), paths)) == paths[:2]


def test_a_last_wildcard_stays_in_its_folder_unless_a_slash_follows():
    assert not Globs(["src/*"])("src/a/b.ts")
    assert Globs(["src/*/"])("src/a/b.ts")


def test_many_wildcards_need_no_backtracking():
    assert not Globs(["**/a/" * 200 + "b.*"])("a/" * 2000 + "c.ts")
    assert not Globs(["*a" * 200 + "*b"])("a" * 2000)
    assert expand("{" + "," * 100_000) == ["{" + "," * 100_000]


@pytest.mark.parametrize("glob", ["{a,b}" * 40, "a**" * 40, "{a," * 5000 + "}" * 5000], ids=["flat", "stars", "deep"])
def test_too_many_alternatives_are_refused(glob):
    with pytest.raises(GlobError, match="more than 1000"):
        Globs([glob])
