"""Selectors in the config: what is wrong with one, what it may select, and how to say it in words."""

import re
from collections.abc import Collection, Iterator, Mapping

from code_kit.analyzer.loads import EAGER, LAZY, NEVER
from code_kit.documents import field
from code_kit.globs import GlobError, expand
from code_kit.index.graph import where
from code_kit.index.queries.captures import capture_names, folders_of, match_names, match_paths
from code_kit.index.queries.selectors import PREFIXES, Selector, Selectors, selectors_in
from code_kit.patterns import plain_start, searcher
from code_kit.rules.rule import JsonPath, Layer, Problems
from code_kit.wording import listed, suggestion

_LEADS = {"layer": "the layer ", "tag": "files tagged ", "regex": "files matching ", "package": "the package "}
_WHOLE = {("glob", "**"): "any file", ("package", "*"): "any outside package", ("package", "node:*"): "Node's builtins"}


def selector_problems(document: object, place: JsonPath, value: object, captures: Collection[str] | None) -> Problems:
    """`captures` are those that the field may use. With None, it makes its own."""
    layers = [field(layer, "name", str) for layer in field(document, "layers", list)]
    selectors = selectors_in(value)
    for selector in selectors:
        yield from ((place, f'"{str(selector)[:80]}" {problem}') for problem in _problems(selector, layers))
        if captures is not None or selector.removes or selector.kind == "regex":
            known = captures if captures is not None else captures_of(selectors) if selector.removes else ()
            for name in capture_names(selector.value):
                if name not in known:
                    yield place, f"<{name}> is not captured. {_how_to_capture(known)}"


def captures_of(selectors: Selectors) -> set[str]:
    """The names to which each selector that takes files gives a value."""
    each = [_captured_by(selector) for selector in selectors if not selector.removes]
    return set.intersection(*each) if each else set()


def may_select(selectors: Selectors, path: str, layers: Mapping[str, Layer]) -> bool:
    """Goes by the path alone, so it takes any file to have a tag or to be in a package that is asked for."""
    taking = [selector for selector in selectors if not selector.removes]
    is_taken = not taking or any(_selects(selector, path, layers) is not False for selector in taking)
    removing = (one for one in selectors if one.removes and one.kind != "layer" and not capture_names(one.value))
    return is_taken and not any(_selects(selector, path, layers) for selector in removing)


def files_around(sides: Collection[Selectors]) -> where.Condition:
    """At least the files that any of them selects. It is quick to test."""
    taking = [[one for one in selectors if not one.removes] for selectors in sides]
    if not all(taking) or any(one.kind != "glob" for selectors in taking for one in selectors):
        return where.ALL
    folders = tuple({folder for selectors in taking for one in selectors for folder in folders_of(one.value)})
    return where.holds(lambda source: (source + "/").startswith(folders))


def in_words(selectors: Selectors, everything: str) -> str:
    taken, removed = (_choice([one for one in selectors if one.removes == side]) for side in (False, True))
    if not removed:
        return taken or everything
    return f"{taken} (but not {removed})" if taken else f"{everything} (other than {removed})"


def loads_in_words(loads: Collection[str]) -> str:
    words = {EAGER: "up front", LAZY: "later", NEVER: "not at all"}
    return "at run time" if set(loads) == {EAGER, LAZY} else " or ".join(map(words.__getitem__, loads))


def _choice(selectors: list[Selector]) -> str:
    """Those of one kind share its words, as in `files tagged a or b`."""
    phrases: list[str] = []
    for kind in dict.fromkeys(one.kind for one in selectors):
        values = [one.value for one in selectors if one.kind == kind]
        phrases += (_WHOLE[kind, value] for value in values if (kind, value) in _WHOLE)
        if others := [f"/{value}/" if kind == "regex" else value for value in values if (kind, value) not in _WHOLE]:
            phrases.append(_LEADS.get(kind, "") + " or ".join(others))
    return " or ".join(phrases)


def _selects(selector: Selector, path: str, layers: Mapping[str, Layer]) -> bool | None:
    """None if the path does not tell."""
    kind, value, _ = selector.with_captures(())
    if kind == "glob":
        return any(match_paths(value, [path]).values())
    if kind == "regex":
        return path.startswith(plain_start(value)) and bool(searcher(value)(path))
    if kind == "layer":
        return any(match_names(value, [name for name, layer in layers.items() if layer.covers(path)]).values())
    return None


def _problems(selector: Selector, layers: list[str]) -> Iterator[str]:
    kind, value, _ = selector.with_captures(())
    try:
        searcher(value) if kind == "regex" else expand(value)
    except ValueError as error:
        yield str(error) if isinstance(error, GlobError) else f"is not a regular expression: {error}"
        return
    if not value.strip():
        yield "is empty."
    elif kind == "layer" and value not in layers and not any(match_names(value, layers).values()):
        yield f"names no layer.{suggestion(value, layers)}"
    elif kind == "package" and re.match(r"(@[^/,]+/[^/,]+|[^@/:{]+|node:[^/,]+)/", value):
        yield 'names a file inside a package. Select the package, and narrow the rule with "specifier".'
    elif kind == "glob" and (prefix := re.match(r"!|\w+:", value)):
        known = [f"{name}:" for name in PREFIXES]
        yield f'starts with "{prefix[0]}", which is none of {listed(known)}. A builtin is written package:node:fs.'
    elif kind != "regex" and re.search(r"<[^/<>]*>", value):
        yield "has a capture whose name is not made of letters, digits and _."


def _captured_by(selector: Selector) -> set[str]:
    try:
        if selector.kind == "regex":
            return set(searcher(selector.value).groups)
        return set.intersection(*(set(capture_names(choice)) for choice in expand(selector.value)))
    except ValueError:  # It is reported as a problem of its own.
        return set()


def _how_to_capture(known: Collection[str]) -> str:
    if known:
        return f"Known here: {listed(f'<{name}>' for name in sorted(known))}."
    return 'Each selector of "from" or "entries" must capture it: as <name> in a glob, or as a group in a regex.'
