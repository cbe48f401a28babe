"""Extracts the imports of one source file."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from code_kit.analyzer.extraction.found import OVERSIZED, Extraction, Found, Problem
from code_kit.analyzer.extraction.header import COMMENT, directive_of, leading_statements, normalize
from code_kit.analyzer.extraction.scanner import find_sites, has_keyword, read_site
from code_kit.analyzer.extraction.sites import Site
from code_kit.analyzer.extraction.statements import ANY_NAME, read_plain_import
from code_kit.analyzer.extraction.surroundings import with_query
from code_kit.analyzer.extraction.syntax import code_sites
from code_kit.analyzer.extraction.tokens import text_of
from code_kit.analyzer.languages import SCRIPT_DIALECTS, STYLE_DIALECTS
from code_kit.analyzer.loads import EAGER, IF_KEPT, IF_USED, LAZY, NEVER
from code_kit.files import MAX_FILE_BYTES
lazy from code_kit.analyzer.extraction.components import scripts_in
lazy from code_kit.analyzer.extraction.stylesheets import style_sites

_PROBLEMS = {
    "unfinished": ("syntax", "syntax error: this import or export statement is not finished"),
    "unclosed": ("syntax", "syntax error: this comment is never closed, and hides the imports below it"),
    "unpaired": ("syntax", "syntax error: a string or template is never closed, and may hide this import"),
    "glob": ("computed", "the pattern of this import is computed"),
}
_AS_JAVASCRIPT = {IF_USED: EAGER, IF_KEPT: NEVER}
# What a dialect settles that a statement leaves open. Svelte's compiler strips only what says `type`.
_LOADS_IN = {
    **dict.fromkeys(("js", "mdx", "gjs"), _AS_JAVASCRIPT),
    "dts": dict.fromkeys((EAGER, LAZY, IF_USED, IF_KEPT), NEVER),
    "svelte": {IF_USED: EAGER},
}
_DOC_CLUES = (b"@import", b"import(", b"import (")
_STRAY_NULS = 8  # A script may hold a few in its strings. Video, which is also called `.ts`, holds far more.


def extract(source: bytes, dialect: str, *, whole: bool = False) -> Extraction:
    """The imports in source order. `whole` parses all of the file, which is slower and gives the same result.

    Raises TimeoutError for a file that is too tangled to read.
    """
    if problem := unreadable(source):
        return Extraction([], [problem])
    source = normalize(source)
    sites = file_sites(source, dialect, whole=whole)
    exported = _exported(sites)
    if exported and not whole and any(_is_exported(site, exported) for site in sites if site.specifier):
        sites = file_sites(source, dialect, whole=True)  # The export of an imported name may lie in a comment.
        exported = _exported(sites)
    settled = _LOADS_IN.get(dialect)
    required = None
    imports: list[Found] = []
    problems: list[Problem] = []
    line, position = 1, 0
    for site in sites:
        start, _, kind, specifier, type_only, bindings, loads, pattern = site
        line += source.count(b"\n", position, start)
        position = start
        if specifier is not None:
            names = ",".join(["type " + name if is_type else name for name, _, is_type in bindings]) or "*"
            if kind == "require":
                required = _passed_on_by_require(source, exported) if required is None else required
                passes_on = loads in required
            else:
                passes_on = kind == "export" or bool(exported and _is_exported(site, exported))
            loads = settled.get(loads, loads) if settled else loads
            imports.append((line, specifier, "glob" if pattern else kind, type_only, names, passes_on, loads, pattern))
        elif kind != "local":
            computed = ("computed", f"the specifier of this {kind} import is computed")
            problem = Problem(line, *_PROBLEMS.get(kind, computed))
            if problems[-1:] != [problem]:
                problems.append(problem)
    return Extraction(imports, problems, directive_of(source, sites[0].start if sites else len(source)))


def may_pass_on(source: bytes) -> bool:
    """False if no import of the file has `passes_on`. That is quick to tell of one that only declares its exports."""
    return b"equire" in source or b"getBuiltinModule" in source or has_keyword(normalize(source), b"export")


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
    if dialect in SCRIPT_DIALECTS:
        return _script_sites(source, dialect, whole)
    if dialect in STYLE_DIALECTS:
        return list(style_sites(source, dialect))
    sites = []
    for script in scripts_in(source, dialect):
        if script.src is not None:
            kind = "style" if script.dialect in STYLE_DIALECTS else "import"
            sites.append(Site(script.start, script.start, kind, script.src))
        sites += (site.moved(script.start) for site in file_sites(script.code, script.dialect, whole=whole))
    return sorted(sites, key=lambda site: site.start)


def may_be_dropped(source: bytes, dialect: str) -> list[Site]:
    """The sites of a normalized script that load only if they are used. Most lie at the top, and need no parse."""
    sites = _script_sites(source, dialect, False, lambda site: site.loads == IF_USED or site.kind == "unread")
    return [site for site in sites if site.loads == IF_USED]


def _exported(sites: list[Site]) -> set[str]:
    return {binding.imported for site in sites if site.kind == "local" for binding in site.bindings}


def _is_exported(site: Site, exported: set[str]) -> bool:
    return any(local in exported or ANY_NAME in exported for _, local, _ in site.bindings)


def _passed_on_by_require(source: bytes, exported: set[str]) -> tuple[str, ...]:
    """The `loads` of the `require()` calls that a file may export. Only `read_exports` tells whether it does."""
    if b"exports" in source or ANY_NAME in exported:
        return EAGER, IF_USED, LAZY, NEVER  # A getter passes on what it requires.
    return (EAGER, IF_USED, NEVER) if b"export" in source else ()


def _script_sites(
    source: bytes, dialect: str, whole: bool, needs_tree: Callable[[Site], bool] = lambda site: site.kind != "local"
) -> list[Site]:
    sites = list(_references(source)) if b"<reference" in source else []
    has_doc_imports = dialect == "js" and b"/**" in source and any(clue in source for clue in _DOC_CLUES)
    body = 0
    if not whole and not has_doc_imports:
        for start, body in leading_statements(source):
            for site in _statement_sites(source[start:body]):
                sites.append(site.moved(start))
    candidates = find_sites(source, body)
    if has_doc_imports:
        candidates += (Site(tag.start(), tag.start(), "local") for tag in re.finditer(b"@import", source))
        candidates.sort(key=lambda site: site.start)
    if whole or has_doc_imports or any(map(needs_tree, candidates)):
        candidates = sorted(code_sites(source, candidates, dialect, body), key=lambda site: site.start)
    return sites + candidates


@lru_cache(maxsize=1 << 15)
def _statement_sites(statement: bytes) -> tuple[Site, ...]:
    """Cached because a repository repeats half of its import statements to the letter."""
    is_single = statement.find(b"port", 6) < 0 or not re.search(rb"\b(?:im|ex)port\b", statement[6:])
    site = (read_plain_import(statement) or read_site(statement)) if is_single else None
    if site and site.specifier is not None and site.kind != "require":
        return (with_query(site),)  # At the top of a file it can only be code, and nothing stands around it.
    return tuple(code_sites(statement, [site] if site else find_sites(statement), "ts"))


def _references(source: bytes) -> Iterator[Site]:
    """Triple-slash directives, which count only among the comments above the first statement."""
    leading_comment = re.compile(rb"\s*+(#![^\n]*+|" + COMMENT + b")")
    position = 0
    while comment := leading_comment.match(source, position):
        position = comment.end()
        if directive := re.match(rb"""///\s*<reference\b.*?\s(?:path|types)\s*=\s*(['"])(.*?)\1""", comment[1]):
            yield Site(comment.start(1), position, "reference", text_of(directive[2]), True, loads=NEVER)
