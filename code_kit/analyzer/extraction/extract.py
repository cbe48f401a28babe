"""Extracts the imports of one source file."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from code_kit.analyzer.extraction.header import COMMENT, leading_statements, normalize
from code_kit.analyzer.extraction.sites import Site, find_sites, read_statement
from code_kit.analyzer.extraction.syntax import code_sites
from code_kit.files import MAX_FILE_BYTES

# Line, specifier, kind, type-only, imported names, and whether the file may export them again. The names are joined by
# commas, with `type ` before each type, and are `*` for the whole module. A plain tuple, since there are millions.
Found = tuple[int, str, str, bool, str, bool]


class Problem(NamedTuple):
    """Something in a file that could not be judged."""

    line: int
    kind: str
    """`computed`, `syntax`, `unreadable` or `oversized`."""
    detail: str


class Extraction(NamedTuple):
    imports: list[Found]
    problems: list[Problem]


_PROBLEMS = {
    "unfinished": ("syntax", "syntax error: this import or export statement is not finished"),
    "unclosed": ("syntax", "syntax error: this comment is never closed, and hides the imports below it"),
    "unpaired": ("syntax", "syntax error: a string or template is never closed, and may hide this import"),
    "glob": ("computed", "this import takes a pattern"),
}
_DOC_CLUES = (b"@import", b"import(", b"import (")
_STRAY_NULS = 8  # A script may hold a few in its strings. Video, which is also called `.ts`, holds far more.
OVERSIZED = Problem(0, "oversized", f"larger than {MAX_FILE_BYTES >> 20} MB")


def extract(source: bytes, dialect: str, *, whole: bool = False) -> Extraction:
    """The imports in source order. `whole` parses all of the file, which is slower and gives the same result.

    Raises TimeoutError for a file that is too tangled to read.
    """
    if problem := unreadable(source):
        return Extraction([], [problem])
    source = normalize(source)
    sites = file_sites(source, dialect, whole=whole)
    exported = _exported(sites)
    if exported and not whole and any(local in exported for it in sites if it.specifier for _, local, _ in it.bindings):
        sites = file_sites(source, dialect, whole=True)  # The export of an imported name may lie in a comment.
        exported = _exported(sites)
    imports: list[Found] = []
    problems: list[Problem] = []
    line, position = 1, 0
    for start, _, kind, specifier, type_only, bindings in sites:
        line += source.count(b"\n", position, start)
        position = start
        if specifier is not None:
            names = ",".join(["type " + name if is_type else name for name, _, is_type in bindings]) or "*"
            passes_on = kind == "export" or bool(exported and any(local in exported for _, local, _ in bindings))
            imports.append((line, specifier, kind, type_only, names, passes_on))
        elif kind != "local":
            computed = ("computed", f"the specifier of this {kind} import is computed")
            problem = Problem(line, *_PROBLEMS.get(kind, computed))
            problems += [problem] if problems[-1:] != [problem] else []
    return Extraction(imports, problems)


def failed(error: OSError) -> Extraction:
    """For a file that could not be read, or took too long."""
    return Extraction([], [Problem(0, "unreadable", error.strerror or str(error))])


def unreadable(source: bytes) -> Problem | None:
    """Why a file is not read at all."""
    if len(source) > MAX_FILE_BYTES:
        return OVERSIZED
    if source.startswith((b"\xff\xfe", b"\xfe\xff")):
        return Problem(0, "unreadable", "saved as UTF-16; save it as UTF-8")
    if b"\0" in source and source.count(b"\0") > _STRAY_NULS + len(source) // 1000:
        return Problem(0, "unreadable", "binary content")
    return None


def file_sites(source: bytes, dialect: str, *, whole: bool = False) -> list[Site]:
    """The sites of a normalized file, in order. Unless `whole`, a `local` one may lie in a comment or a string."""
    if dialect in ("ts", "tsx", "js", "dts"):
        return _script_sites(source, dialect, whole)
    from code_kit.analyzer.extraction.components import scripts_in

    sites = []
    for script in scripts_in(source, dialect):
        if script.src is not None:
            sites.append(Site(script.start, script.start, "import", script.src))
        sites += (_moved(site, script.start) for site in _script_sites(script.code, script.dialect, whole))
    return sorted(sites, key=lambda site: site.start)


def _exported(sites: list[Site]) -> set[str]:
    return {binding.imported for site in sites if site.kind == "local" for binding in site.bindings}


def _script_sites(source: bytes, dialect: str, whole: bool) -> list[Site]:
    sites = list(_references(source)) if b"<reference" in source else []
    has_doc_imports = dialect == "js" and b"/**" in source and any(clue in source for clue in _DOC_CLUES)
    body = 0
    if not whole and not has_doc_imports:
        for start, body in leading_statements(source):
            for site in _statement_sites(source[start:body]):
                sites.append(_moved(site, start))
    candidates = find_sites(source, body)
    if has_doc_imports:
        candidates += (Site(tag.start(), tag.start(), "local") for tag in re.finditer(b"@import", source))
        candidates.sort(key=lambda site: site.start)
    if whole or has_doc_imports or any(site.kind != "local" for site in candidates):
        candidates = sorted(code_sites(source, candidates, dialect, body), key=lambda site: site.start)
    return sites + candidates


@lru_cache(maxsize=1 << 15)
def _statement_sites(statement: bytes) -> tuple[Site, ...]:
    """Cached because a repository repeats half of its import statements to the letter."""
    is_single = statement.find(b"port", 6) < 0 or not re.search(rb"\b(?:im|ex)port\b", statement[6:])
    site = read_statement(statement) if is_single else None
    return tuple(code_sites(statement, [site] if site else find_sites(statement), "ts"))


def _references(source: bytes) -> Iterator[Site]:
    """Triple-slash directives, which count only among the comments above the first statement."""
    leading_comment = re.compile(rb"\s*+(#![^\n]*+|" + COMMENT + b")")
    position = 0
    while comment := leading_comment.match(source, position):
        position = comment.end()
        if directive := re.match(rb"""///\s*<reference\b.*?\s(?:path|types)\s*=\s*(['"])(.*?)\1""", comment[1]):
            yield Site(comment.start(1), position, "reference", directive[2].decode(errors="backslashreplace"), True)


def _moved(site: Site, offset: int) -> Site:
    return tuple.__new__(Site, (site[0] + offset, site[1] + offset, *site[2:]))
