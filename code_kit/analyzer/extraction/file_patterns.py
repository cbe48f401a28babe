"""Reads the arguments that stand for many files: globs, webpack's contexts, templates and concatenations."""

import re

from code_kit.analyzer.extraction.sites import Site
from code_kit.analyzer.extraction.tokens import (
    Tokens,
    is_literal,
    is_string,
    is_word,
    text_of,
    token_of,
    tokens_from,
    value_of,
)
from code_kit.analyzer.loads import EAGER, LAZY, NEVER

Expression = list[bytes]
"""Its tokens. A regular expression is one token."""

_MAX_TOKENS = 500
_OPENERS, _CLOSERS = (b"(", b"[", b"{"), (b")", b"]", b"}")
_REGEX = rb"/(?:[^/\\\[\n]++|\\.|\[(?:[^\]\\\n]++|\\.)*+\])++/[a-z]*+"
_MODES = {"sync": EAGER, "eager": EAGER, "weak": NEVER}


def read_glob(start: int, tokens: Tokens, *, is_eager: bool) -> Site:
    """The arguments of Vite's `import.meta.glob(`."""
    first, second = _two_arguments(tokens)
    items = _split(first[1:-1], b",") if first[:1] == [b"["] else [first]
    globs = [value_of(item[0]) for item in items if _is_literal(item)]
    options = _options(second)
    base = options.get("base", [b"''"])
    if not globs or len(globs) < len(items) or not _is_literal(base):
        return Site(start, start, "glob")
    # A query is a string or an object, and `as` is its older spelling.
    query = re.findall(r"\w+", text_of(b" ".join(options.get("query") or options.get("as", []))))
    is_eager = is_eager or options.get("eager", [b"false"]) != [b"false"]
    loads = loads_with_query(query) or (EAGER if is_eager else LAZY)
    return Site(start, start, "glob", ",".join(globs), loads=loads, pattern=("glob", value_of(base[0]), *globs))


def read_context(start: int, tokens: Tokens) -> Site:
    """The arguments of `require.context(`."""
    folder, *rest = _read_arguments(tokens) or [[]]
    return _context(start, folder, dict(zip(("recursive", "regExp", "mode"), rest, strict=False)))


def read_webpack_context(start: int, tokens: Tokens) -> Site:
    """The arguments of `import.meta.webpackContext(`."""
    folder, options = _two_arguments(tokens)
    return _context(start, folder, _options(options))


def read_computed(site: Site, first: bytes, second: bytes, tokens: Tokens) -> Site:
    """The site with the pattern of its argument, of which two tokens have been read, if that has a fixed folder."""
    is_whole = second in (b")", b",")
    expression = [first] if is_whole else [first, second, *next(iter(_read_arguments(tokens)), [])]
    texts = [""]
    for operand in _split(expression, b"+"):
        if len(operand) == 1 and is_string(operand[0]):
            head, *rest = _fixed_texts(operand[0])
            texts[-1:] = [texts[-1] + head, *rest]
        elif all(is_word(part[0]) or part[0] in (b".", *_OPENERS) for part in _parts(operand)):
            texts.append("")
        else:  # An operator such as `?` may leave the folder out.
            return site
    if len(texts) == 1:
        return site._replace(specifier=texts[0]) if len(expression) > 2 else site
    # In `./${a}` and `${a}/b`, nothing fixed says which files are meant.
    if "/" not in texts[0] or not "".join(texts).strip("./") or "://" in texts[0] or "${" in "".join(texts):
        return site
    names = "url" if site.kind == "url" else "module"
    return site._replace(specifier="*".join(texts), pattern=("template", *texts, names))


def loads_with_query(words: list[str]) -> str | None:
    """What the words of a bundler's query, or its loaders, make of an import. None where they change nothing."""
    if not {"worker", "sharedworker", "worker-loader"}.isdisjoint(words):
        return LAZY
    return None if {"raw", "url", "raw-loader", "file-loader", "url-loader"}.isdisjoint(words) else NEVER


def _context(start: int, folder: Expression, options: dict[str, Expression]) -> Site:
    regex, *rest = options.get("regExp") or [b"/./"]
    if not _is_literal(folder) or rest or not regex.startswith(b"/"):
        return Site(start, start, "glob")
    source, _, flags = text_of(regex[1:]).rpartition("/")
    depth = "flat" if options.get("recursive") in ([b"false"], [b"!", b"1"]) else "deep"
    loads = _MODES.get(value_of((options.get("mode") or [b"'sync'"])[0]), LAZY)
    return Site(start, start, "glob", value_of(folder[0]), loads=loads, pattern=("context", source, flags, depth))


def _read_arguments(tokens: Tokens) -> list[Expression]:
    """Those of a call that is open. None at all if it does not end soon."""
    read: Expression = []
    depth = 0
    while len(read) < _MAX_TOKENS and (match := next(tokens, None)):
        token = token_of(match)
        may_start_value = read[-1:] in ([b","], [b":"])
        if token == b"/" and may_start_value and (regex := re.compile(_REGEX).match(match.string, match.start(1))):
            token, tokens = regex[0], tokens_from(match.string, regex.end())
        depth += (token in _OPENERS) - (token in _CLOSERS)
        if depth < 0:
            return _split(read, b",")
        read.append(token)
    return []


def _two_arguments(tokens: Tokens) -> tuple[Expression, Expression]:
    arguments = iter(_read_arguments(tokens))
    return next(arguments, []), next(arguments, [])


def _parts(expression: Expression) -> list[Expression]:
    """Each token alone, but a bracket together with all that it holds."""
    parts: list[Expression] = []
    depth = 0
    for token in expression:
        if not depth:
            parts.append([])
        parts[-1].append(token)
        depth += (token in _OPENERS) - (token in _CLOSERS)
    return parts


def _split(expression: Expression, separator: bytes) -> list[Expression]:
    items: list[Expression] = [[]]
    for part in _parts(expression):
        if part == [separator]:
            items.append([])
        else:
            items[-1] += part
    return list(filter(None, items))


def _options(expression: Expression) -> dict[str, Expression]:
    """The properties of an object literal."""
    properties = _split(expression[1:-1], b",") if expression[:1] == [b"{"] else []
    return {text_of(key.strip(b"'\"")): rest[1:] for key, *rest in properties}


def _is_literal(expression: Expression) -> bool:
    return len(expression) == 1 and is_literal(expression[0])


def _fixed_texts(string: bytes) -> list[str]:
    return [value_of(string)] if is_literal(string) else re.split(r"\$\{[^{}]*+\}", value_of(string))
