"""Asks tree-sitter what each site is: code, a type, a JSDoc comment, or text that only reads like an import."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from code_kit.analyzer.grammars import parse
from code_kit.analyzer.sites import Site

_TEXT = {"string", "string_fragment", "template_string", "regex_pattern", "jsx_text", "hash_bang_line"}
_COMMENTS = {"comment", "html_comment"}
_DEFINITIONS = {"function_declaration", "function_signature", "function_expression"}


def parse_script(source: bytes, dialect: str) -> Node:
    """Parses a script, with what the grammar stumbles over replaced by text of the same length and meaning."""
    if dialect in ("ts", "dts"):
        grammar = "typescript"
    else:
        # A bare & is an error in JSX text, and | is legal wherever & is.
        grammar, source = "tsx", source.replace(b"&", b"|")
    # The last line closes any open comment: tree-sitter takes quadratic time over unclosed ones.
    return parse(source + b"\n//*/", grammar)


def code_sites(source: bytes, sites: list[Site], dialect: str) -> Iterator[Site]:
    """The sites that are imports, or could be, with `import()` types and JSDoc told apart from the rest."""
    root = parse_script(_mask_import_calls(source, sites), dialect)
    doc_comments: dict[int, Node] = {}
    read_up_to = 0
    for site in sites:
        node = root.descendant_for_byte_range(site.start, site.start + 1) or root
        if node.type in _COMMENTS:
            if dialect == "js" and source.startswith(b"/**", node.start_byte):
                doc_comments[node.start_byte] = node
            if node.end_byte > len(source) and source.startswith(b"/*", node.start_byte):
                yield Site(node.start_byte, node.start_byte, "unclosed")
        elif site.start >= read_up_to and _is_code(source, site, node):
            read_up_to = site.end  # `import a = require("a")` holds a second site.
            is_type = site.kind == "dynamic" and (dialect == "dts" or _is_type(source, site, node))
            yield site._replace(type_only=True) if is_type else site
    if doc_comments:
        from code_kit.analyzer.jsdoc import doc_sites

        for comment in doc_comments.values():
            yield from doc_sites(source[comment.start_byte : comment.end_byte], comment.start_byte)


def _mask_import_calls(source: bytes, sites: list[Site]) -> bytes:
    """Turns each `import("a")` into a name. The grammar knows every place where a type name may stand."""
    calls = [site for site in sites if site.kind == "dynamic" and site.end > site.start]
    if not calls:
        return source
    masked = bytearray(source)
    for site in calls:
        # A call that only seems to be one may span the end of a string or a comment.
        if re.fullmatch(rb"""import\s*\(\s*(['"`])[^'"`*\\]*\1\s*\)""", source[site.start : site.end]):
            masked[site.start : site.end] = re.sub(rb"[^\n]", b" ", source[site.start : site.end])
            masked[site.start] = ord("I")
    return bytes(masked)


def _is_code(source: bytes, site: Site, node: Node) -> bool:
    if node.type in _TEXT:
        return _is_swallowed(source, site, node)
    if site.kind in ("import", "export", "local", "unfinished"):
        return True
    if node.type != "property_identifier" and site.specifier is not None:
        return True
    parent = node.parent or node
    if site.specifier is not None:
        return parent.type != "member_expression"
    return node.type != "property_identifier" and parent.type not in _DEFINITIONS


def _is_swallowed(source: bytes, site: Site, node: Node) -> bool:
    """Whether a statement is text only because a string or an element above it was left open."""
    line = source[source.rfind(b"\n", max(0, site.start - 200), site.start) + 1 : site.start]
    if site.specifier is None or not re.fullmatch(rb"(?:(?:const|let|var) [^='\"`]+= *(?:await )?)?", line):
        return False
    literal = node if node.type in ("string", "template_string") else node.parent
    return literal is not None and literal.type != "template_string" and literal.has_error


def _is_type(source: bytes, site: Site, node: Node) -> bool:
    if node.type == "type_identifier":
        return True
    # These two hold inside ERROR nodes as well: a promise has no other members, and nobody asks for its typeof.
    if source[max(0, site.start - 40) : site.start].rstrip().endswith(b"typeof"):
        return True
    return bool(re.match(rb"\s*\.\s*(?!(?:then|catch|finally)\b)[\w$]", source[site.end : site.end + 80]))
