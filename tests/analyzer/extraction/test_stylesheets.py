import pytest

from code_kit.analyzer.extraction.extract import extract


@pytest.mark.parametrize(
    ("dialect", "source", "expected"),
    [
        ("css", "@import 'a';@import\"b\" screen, print;\n@import url(c) layer(x);@import url( 'd' );", "a b c d"),
        ("css", "/* @import 'x'; */ p { content: \"@import 'x'\"; background: url(//a/*.png) } @import 'a';", "a"),
        ("css", "@import url(https://fonts.example/a); @import '//fonts.example/a'; @important 'x';", ""),
        ("css", ".x { composes: y z from './a.css'; composes: y from global } @value c from 'b';", "./a.css b"),
        ("scss", "@use 'sass:math';\n@use 'a' as x with ($y: 'z');\n@forward 'b' show c, d;\n// @use 'x';", "a b"),
        ("scss", "@import 'a', // first\n  'b';\n.x { @include meta.load-css('c', $with: ()) }", "a b c"),
        ("sass", "/* open\n  @import x\n@import a, b/c\n@use 'd'", "a b/c d"),
        ("less", "@import (reference, optional) 'a';\n@import-path: 'x';", "a"),
    ],
)
def test_imports(dialect, source, expected):
    imports, problems, _ = extract(source.encode(), dialect)
    assert [(item[1], item[2], item[6]) for item in imports] == [(name, "style", "eager") for name in expected.split()]
    assert problems == []


def test_an_unclosed_string_ends_with_its_line():
    imports = extract(b"a { content: 'x @import \"b\";\n}\n@import 'c';", "css").imports
    assert [item[1] for item in imports] == ["c"]


def test_an_interpolated_specifier_is_reported():
    assert [problem[:2] for problem in extract(b"\n@import '@{theme}/a';", "less").problems] == [(2, "computed")]


@pytest.mark.parametrize("unit", [b"@import /*", b"@import '", b"composes: ", b"@import (", b"@import url(", b"'a\\"])
def test_repeated_openers(unit):
    assert len(extract(b"@use 'a';" + unit * 20_000, "scss").imports) >= 1
