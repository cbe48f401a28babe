import pytest

from code_kit import patterns
from code_kit.errors import UserError
from code_kit.patterns import plain_start, searcher

# Each pattern, a text that it matches in JavaScript, and one that it does not.
CASES = [
    (r"(?<verb>push|pull) \k<verb>", "push push", "push pull"),
    (r"(?<=^|\s)deploy\b", "npm run deploy", "predeploy"),
    (r"(?<!echo\s+)deploy", "run deploy", "echo   deploy"),
    (r"^[\w-.]+$", "a-b.c", "a,b"),
    (r"^[.-\w]$", "-", "/"),
    (r"^[a-c-]+$", "b-", "d"),
    (r"a[^]b", "a\nb", "ab"),
    (r"a[]|b", "b", "a"),
    (r"[[&&|~~]x", "[x", "x"),
    (r"[^\]$]x", "ax", "$x"),
    (r"end$", "the end", "the end\n"),
    (r"\Ap\e\Z", "ApeZ", "pe"),
    (r"a{,2}b{2}", "a{,2}bb", "aabb"),
    (r"\/bin\cI\u0041\x42", "/bin\tAB", "/bin AB"),
    (r"^\w$", "e", "é"),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("pattern", "hit", "miss"), CASES)
def test_a_pattern_means_what_it_does_in_javascript(pattern, hit, miss):
    assert searcher(pattern)(hit) and not searcher(pattern)(miss)


@pytest.mark.parametrize("pattern", ["(a", "[a", "*a", "a\\", "[z-a]"])
def test_a_broken_pattern_is_an_error(pattern):
    with pytest.raises(ValueError):
        searcher(pattern)


@pytest.mark.parametrize(
    ("pattern", "start", "hit"),
    [
        (r"^src/(a|b)/", "src/", "src/a/"),
        (r"^src\/@ui-kit_2\.ts", "src/@ui-kit_2", "src/@ui-kit_2.ts"),
        (r"^apps?/", "app", "app/"),
        (r"^a\/*b", "a", "ab"),
        (r"^ab{0}c", "a", "ac"),
        (r"^ab+", "ab", "abb"),
        (r"^a\d", "a", "a1"),
        (r"^a[|]", "a", "a|"),
        (r"^a(b)|c", "", "c"),
        (r"^a\(|c", "", "c"),
        (r"src/", "", "a/src/"),
    ],
)
def test_each_match_has_the_plain_start(pattern, start, hit):
    assert plain_start(pattern) == start
    assert hit.startswith(start)
    assert searcher(pattern)(hit)


def test_groups_are_known_by_number_and_by_name():
    search = searcher(r"[(]\((é)(?:x)?(?<!y)(?<last>b)(c)?")
    assert search.groups == {"1": 1, "2": 2, "last": 2, "3": 3}
    assert search("é((éb") == ["((éb", "é", "b", ""]


def test_a_repeated_group_that_does_not_backtrack_is_answered():
    search = searcher(r"^src/([^/]+/)*index\.ts$")
    assert search("src/a/b/index.ts") == ["src/a/b/index.ts", "b/"] and not search("src/a/b/other.ts")


@pytest.mark.parametrize("pattern", ["^(a+)+$", "a*" * 12 + "$x", "(?:a|a)" * 40 + "x"])
def test_a_pattern_that_backtracks_badly_is_cut_off(pattern, monkeypatch):
    sooner = patterns._SERVE.replace("patterns.Pattern", "patterns._MAX_SECONDS = 0.1; patterns.Pattern")
    monkeypatch.setattr(patterns, "_SERVE", sooner)
    with pytest.raises(UserError, match="backtracks too much"):
        searcher(pattern)("a" * 80 + "!")


def test_a_pattern_that_is_slow_over_many_texts_is_cut_off(monkeypatch):
    monkeypatch.setattr(patterns, "_MAX_SECONDS", 0.05)
    with pytest.raises(UserError, match="backtracks too much"):
        any(map(searcher("^.*.*.*.*[^a]"), ["a" * 120] * 1000))
