"""Reads what follows the keywords `import` and `export`."""

from code_kit.analyzer.extraction.calls import read_argument, read_import_member
from code_kit.analyzer.extraction.sites import Binding, Site
from code_kit.analyzer.extraction.tokens import (
    QUOTES,
    Tokens,
    follows,
    is_string,
    is_word,
    next_token,
    text_of,
    value_of,
)
from code_kit.analyzer.loads import EAGER, IF_KEPT, IF_USED, LAZY, NEVER

ANY_NAME = "*"
"""What `export =` is taken to export, since any expression may follow it."""


def read_import(source: bytes, start: int, tokens: Tokens) -> Site | None:
    first = next_token(tokens)
    if first == b"(":
        return read_argument(start, "dynamic", tokens)
    if first == b".":
        return read_import_member(start, tokens)
    if is_string(first):
        return Site(start, start, "import", value_of(first))
    clause, stop = _read_clause(first, tokens)
    if is_string(stop):
        return _statement(start, "import", clause, stop)
    if stop == b"=":
        return _read_import_equals(start, clause, tokens)
    starts_line = start == 0 or source[start - 1] == ord("\n")
    return Site(start, start, "unfinished") if starts_line and first not in (b":", b",", b"?") else None


def read_plain_import(statement: bytes) -> Site | None:
    """A quicker way to read a leading statement, which has no comment or escape. None if it is not the usual form."""
    head, quote, specifier = statement.partition(statement[-1:])
    for mark in (b"{", b"}", b",", b"*"):
        head = head.replace(mark, b" %b " % mark)
    keyword, *clause = head.split()
    braces = head.count(b"{"), head.count(b"}")
    is_closed = braces == (0, 0) or (braces == (1, 1) and clause[-2:-1] == [b"}"])
    if keyword != b"import" or clause[-1:] != [b"from"] or not is_closed:
        return None
    return _statement(0, "import", clause[:-1], quote + specifier)


def read_export(_source: bytes, start: int, tokens: Tokens) -> Site | None:
    first = next_token(tokens)
    if first == b"=":
        return Site(start, start, "local", bindings=(Binding(ANY_NAME, ANY_NAME),))
    clause, stop = _read_clause(first, tokens)
    if is_string(stop) and (len(clause) == 1 or clause[1:2] == [b","]):  # Babel's `export name from "a"`.
        return _statement(start, "export", clause, stop)
    if first == b"default" and len(clause) > 1:
        return Site(start, start, "local", bindings=(Binding(text_of(clause[1]), "default"),))
    opener = clause[1:2] if first == b"type" else clause[:1]
    if opener not in ([b"{"], [b"*"]):
        return None
    if is_string(stop):
        return _statement(start, "export", clause, stop)
    if opener == [b"*"] or clause[-1] == b"from":
        return Site(start, start, "unfinished")
    if b"}" not in clause:
        return None
    return Site(start, start, "local", bindings=_bindings(clause[: clause.index(b"}") + 1]))


def _read_import_equals(start: int, clause: list[bytes], tokens: Tokens) -> Site | None:
    site = read_argument(start, "require", tokens) if follows(tokens, b"require", b"(") else None
    if not site or not clause:
        return site
    is_type = len(clause) == 2 and clause[0] == b"type"
    binding = Binding("*", text_of(clause[-1]))
    return site._replace(type_only=is_type, bindings=(binding,), loads=NEVER if is_type else IF_USED)


def _read_clause(token: bytes, tokens: Tokens) -> tuple[list[bytes], bytes]:
    """The tokens of an import or export clause, and the one that ends it: the specifier, if it is complete."""
    clause: list[bytes] = []
    opened = closed = False
    while True:
        if token.startswith(QUOTES):
            if clause[-1:] == [b"from"] and len(token) > 1:
                return clause[:-1], token
            if not (opened and not closed) and clause[-1:] != [b"as"]:
                return clause, b""
        elif closed and token != b"from":
            return clause, b""
        elif token == b"{" and not opened:
            opened = True
        elif token == b"}" and opened:
            closed = True
        elif token in (b"import", b"export") and not opened:
            return clause, b""
        elif token not in (b",", b"*") and not is_word(token):
            return clause, token
        elif opened and clause[-1] in (b"import", b"export") and token not in (b"as", b","):
            return clause, b""  # The next statement, after a brace that was never closed.
        clause.append(token)
        token = next_token(tokens)


def _statement(start: int, kind: str, clause: list[bytes], specifier: bytes) -> Site:
    bindings = _bindings(clause)
    modifier = _modifier(clause)
    if modifier in (b"type", b"typeof"):
        type_only, loads = True, NEVER
    elif modifier:  # `defer` or `source`.
        type_only, loads = False, LAZY
    elif all(binding.type_only for binding in bindings):
        # `import {} from "a"` has no names yet, which is not to say that it has only types.
        type_only, loads = bool(bindings), IF_KEPT if bindings or kind == "export" else EAGER
    else:
        type_only, loads = False, IF_USED if kind == "import" else EAGER
    return Site(start, start, kind, value_of(specifier), type_only, bindings, loads)


def _modifier(clause: list[bytes]) -> bytes:
    """The word that stands before the names of a clause, such as `type`."""
    return clause[0] if len(clause) > 1 and clause[1] != b"," and clause[0] not in (b"{", b"*") else b""


def _bindings(clause: list[bytes]) -> tuple[Binding, ...]:
    modifier = _modifier(clause)
    all_types = modifier in (b"type", b"typeof")
    bindings = []
    words: list[str] = []
    in_braces = False
    for token in [*(clause[1:] if modifier else clause), b","]:
        if token not in (b",", b"{", b"}"):
            words.append(value_of(token) if token.startswith(QUOTES) else text_of(token))
            continue
        if words:
            # `a` and `a as b` have an odd number of words, whatever a and b are called.
            is_type = in_braces and len(words) % 2 == 0 and words[0] in ("type", "typeof")
            imported = words[is_type] if in_braces or words[0] == "*" else "default"
            bindings.append(Binding(imported, words[-1], all_types or is_type))
            words = []
        in_braces = in_braces or token == b"{"
    return tuple(bindings)
