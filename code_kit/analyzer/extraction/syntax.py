"""Asks tree-sitter what each site is: code, a type, a JSDoc comment, or text that only reads like an import."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from code_kit.analyzer.extraction.scanner import METHODS, read_site
from code_kit.analyzer.extraction.sites import Site
from code_kit.analyzer.extraction.surroundings import Surroundings
from code_kit.analyzer.grammars import parse
from code_kit.analyzer.loads import NEVER
lazy from code_kit.analyzer.extraction.jsdoc import doc_sites

_TEXT = {"string", "string_fragment", "template_string", "regex_pattern", "jsx_text", "hash_bang_line"}
_LITERALS = {"string", "template_string"}
_COMMENTS = {"comment", "html_comment"}
_DEFINITIONS = {"function_declaration", "function_signature", "function_expression"}
_PLAIN_CALL = rb"""import\s*+\(\s*+(['"`])[^'"`*\\]*+\1(?:[\w\s{}:,]++|'[\w-]*+'|"[\w-]*+")*+\)"""
_STATEMENT_LEAD = rb"""(?:\s*+(?:export )?(?:const|let|var) [^='"`]+=[^='"`]*(?:=>[^'"`]*)?)?"""
_MAX_LEAD_BYTES = 500


def parse_script(source: bytes, dialect: str) -> Node:
    """Parses a script, with what the grammar stumbles over replaced by text of the same length and meaning."""
    if dialect in ("ts", "dts"):
        grammar = "typescript"
    else:
        # A bare & is an error in JSX text, and | is legal wherever & is.
        grammar, source = "tsx", source.replace(b"&", b"|")
    if b"\\" in source:  # A tagged template may hold escapes such as `\users`.
        source = source.replace(b"\\u", b"\\n").replace(b"\\x", b"\\n")
    source = source.replace(b"\0", b" ")  # The grammar would end a comment or a string there.
    # The last line closes any open comment: tree-sitter takes quadratic time over unclosed ones.
    return parse(source + b"\n//*/", grammar)


def code_sites(source: bytes, sites: list[Site], dialect: str, start: int = 0) -> Iterator[Site]:
    """The sites that are imports, or could be, with `import()` types and JSDoc told apart from the rest.

    Before `start` lie whole statements, and none of the sites.
    """
    masked = _mask_import_calls(source, sites)
    root = parse_script(b" " * start + masked[start:], dialect)
    if start and root.has_error:  # How the parser recovers depends on what came before.
        root = parse_script(masked, dialect)
    doc_comments: dict[int, Node] = {}
    read_up_to = 0
    unpaired = _unpaired_quotes(root) if root.has_error else set()
    surroundings = Surroundings(source)
    for site, path in _locate(root, sites):
        parent, node = path[-2:]
        if node.type in _COMMENTS:
            if dialect == "js" and source.startswith(b"/**", node.start_byte):
                doc_comments[node.start_byte] = node
            if site.kind != "local" and node.end_byte > len(source) and source.startswith(b"/*", node.start_byte):
                yield Site(node.start_byte, node.start_byte, "unclosed")
        elif node.type in _TEXT and not _is_swallowed(source, site, node, parent):
            if root.has_error and _may_be_hidden(source, site, node if node.type in _LITERALS else parent, unpaired):
                yield Site(site.start, site.start, "unpaired")
        elif site.start >= read_up_to:
            found = read_site(source, site.start) if site.kind == "unread" else site
            if found and _is_import(found, node, parent):
                read_up_to = found.end  # `import a = require("a")` holds a second site.
                if found.kind == "dynamic" and _is_type(source, found, node, dialect):
                    found = found._replace(type_only=True, loads=NEVER)
                yield surroundings.applied(found, path)
    if doc_comments:
        for comment in doc_comments.values():
            yield from doc_sites(source[comment.start_byte : comment.end_byte], comment.start_byte)


def _locate(root: Node, sites: list[Site]) -> Iterator[tuple[Site, list[Node]]]:
    """Each site with the nodes that hold it, the smallest last. A search from the root for each would be quadratic."""
    cursor = root.walk()
    path = [root, root]
    for site in sites:
        while len(path) > 2 and path[-1].end_byte <= site.start:
            if cursor.goto_next_sibling():
                path[-1] = cursor.node or root
            else:
                cursor.goto_parent()
                path.pop()
        while path[-1].start_byte <= site.start and cursor.goto_first_child_for_byte(site.start) is not None:
            path.append(cursor.node or root)
        is_between_nodes = path[-1].start_byte > site.start and len(path) > 2
        yield site, path[:-1] if is_between_nodes else path


def _unpaired_quotes(root: Node) -> set[bytes]:
    """The kinds of quote of which one opens a literal that nothing closes."""
    quotes = set()
    pending = [root]
    while pending:
        node = pending.pop()
        for child in node.children:
            if child.type in ("'", '"', "`") and (node.is_error or child.is_missing):
                quotes.add(child.type.encode())
            elif child.has_error:
                pending.append(child)
    return quotes


def _mask_import_calls(source: bytes, sites: list[Site]) -> bytes:
    """Turns each `import("a")` into a name. The grammar knows every place where a type name may stand."""
    calls = [site for site in sites if site.kind == "dynamic" and site.end > site.start]
    if not calls:
        return source
    masked = bytearray(source)
    for site in calls:
        # A call that only seems to be one may span the end of a string or a comment.
        if call := re.compile(_PLAIN_CALL).match(source, site.start):
            masked[site.start : call.end()] = b"I" + re.sub(rb"[^\n]", b" ", call[0][1:])
    return bytes(masked)


def _is_import(site: Site, node: Node, parent: Node) -> bool:
    """False for a member or a definition that is called `require` or `import`."""
    if site.kind in ("import", "export", "local", "unfinished"):
        return True
    if node.type == "property_identifier" and parent.type == "member_expression":
        return node.text in METHODS
    if site.specifier is not None:
        return True
    return node.type != "property_identifier" and parent.type not in _DEFINITIONS


def _is_swallowed(source: bytes, site: Site, node: Node, parent: Node) -> bool:
    """Whether a statement is text only because a string or an element above it was left open."""
    literal = node if node.type in _LITERALS else parent
    if site.specifier is None or literal.type == "template_string" or not literal.has_error:
        return False
    line_start = source.rfind(b"\n", max(0, site.start - _MAX_LEAD_BYTES), site.start) + 1
    if not line_start or line_start <= literal.start_byte:
        return False
    # In an element that is never closed, any call is code. Elsewhere prose may be, so it must read as a statement.
    return bool(literal.is_error or re.fullmatch(_STATEMENT_LEAD, source[line_start : site.start]))


def _may_be_hidden(source: bytes, site: Site, literal: Node, unpaired: set[bytes]) -> bool:
    """Whether the site is in a literal of several lines that may have been meant to end above it."""
    start = literal.start_byte
    is_suspect = source[start : start + 1] in unpaired or (literal.type == "template_string" and literal.has_error)
    spans_lines = source.find(b"\n", start, min(site.start, start + _MAX_LEAD_BYTES)) >= 0
    return site.specifier is not None and is_suspect and spans_lines


def _is_type(source: bytes, site: Site, node: Node, dialect: str) -> bool:
    if dialect == "dts" or node.type == "type_identifier":
        return True
    # These two hold inside ERROR nodes as well: nobody asks for a promise's typeof, and it has no other members.
    if source[max(0, site.start - 40) : site.start].rstrip().endswith(b"typeof"):
        return True
    member = rb"\s*\.\s*(?!(?:then|catch|finally)\b)[\w$]"
    return dialect != "js" and bool(re.match(member, source[site.end : site.end + 80]))
