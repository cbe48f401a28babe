import pytest

from code_kit.patterns import searcher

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
