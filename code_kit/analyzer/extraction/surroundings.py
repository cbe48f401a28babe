"""What the code around an import says about it: when it runs, and which names a `require()` takes."""

import re
from functools import cached_property

from tree_sitter import Node

from code_kit.analyzer.extraction.file_patterns import loads_with_query
from code_kit.analyzer.extraction.sites import Binding, Site
from code_kit.analyzer.extraction.tokens import text_of
from code_kit.analyzer.loads import EAGER, LAZY, NEVER

FUNCTIONS = {
    *("function_declaration", "function_expression", "arrow_function", "method_definition"),
    *("generator_function_declaration", "generator_function"),
}
# A call that runs the file at a URL or a path, perhaps through one more call such as `fileURLToPath(`.
_RUNS_FILE = rb"(?:Worker|\.addModule|[sS]erviceWorker\??\.register|\bfork|\bimport)\s*+\(\s*+(?:[\w.]++\(\s*+)?"
_ASSIGNED = rb"([\w$]++)\s*+(?::[\w\s|]++)?=\s*+(?:[\w.]++\(\s*+)?\Z"
_MAX_LEAD_BYTES = 200


class Surroundings:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._runs_later: dict[int, bool] = {}

    def applied(self, site: Site, path: list[Node]) -> Site:
        """`path` holds the nodes around the site, from the root down."""
        if site.specifier is None:
            return site
        if site.kind == "require" and not site.bindings and (bindings := _taken_names(site, path)):
            site = site._replace(bindings=bindings)
        if site.loads == NEVER:
            return site._replace(loads=LAZY) if site.kind in ("url", "resolve") and self._is_run(site) else site
        if len(path) > 4 and any(node.type == "ambient_declaration" for node in path[2:4]):
            return site._replace(loads=NEVER)
        site = with_query(site)
        # Vite moves an eager glob to the top of the file, wherever it stands.
        is_call = site.kind == "require" or site.pattern[:1] == ("context",)
        return site._replace(loads=LAZY) if is_call and site.loads == EAGER and self._is_deferred(path) else site

    def _is_deferred(self, path: list[Node]) -> bool:
        """Whether the last node runs only when something calls it. Answers are kept, as code can nest deeply."""
        known = len(path) - 1
        while known > 1 and path[known].id not in self._runs_later:
            known -= 1
        runs_later = self._runs_later.get(path[known].id, False)
        for depth in range(known + 1, len(path)):
            runs_later = self._runs_later[path[depth].id] = runs_later or _defers(path, depth)
        return runs_later

    def _is_run(self, site: Site) -> bool:
        """Whether a URL or a resolved path goes to a worker or the like, directly or through a variable."""
        lead = re.sub(rb"/\*.*?\*/|//.*\n", b"", self._source[max(0, site.start - _MAX_LEAD_BYTES) : site.start])
        if re.search(_RUNS_FILE + rb"\Z", lead):
            return True
        variable = self._run_variables and re.search(_ASSIGNED, lead)
        return bool(variable and variable[1] in self._run_variables)

    @cached_property
    def _run_variables(self) -> set[bytes]:
        return set(re.findall(_RUNS_FILE + rb"(?:this\.)?([\w$]++)", self._source))


def with_query(site: Site) -> Site:
    """The site as the query or the loaders in its specifier make it load."""
    specifier = site.specifier or ""
    if ("?" not in specifier and "!" not in specifier) or site.loads == NEVER or site.pattern[:1] == ("glob",):
        return site
    loaders, _, request = specifier.rpartition("!")
    words = re.findall(r"(?:^|!)([\w-]+)", loaders) + re.findall(r"[?&]([\w-]+)", request)
    return site._replace(loads=loads_with_query(words) or site.loads)


def _defers(path: list[Node], depth: int) -> bool:
    node = path[depth]
    if node.type == "public_field_definition":
        return not any(child.type == "static" for child in node.children)
    if node.type not in FUNCTIONS:
        return False
    # A function that is called where it stands, as in `(function () {}).call(this)`, runs at once.
    for outer in reversed(path[max(0, depth - 4) : depth]):
        if outer.type == "call_expression":
            return False
        if outer.type == "member_expression":
            member = outer.child_by_field_name("property")
            if not member or member.text not in (b"call", b"apply"):
                break
        elif outer.type != "parenthesized_expression":
            break
    return True


def _taken_names(site: Site, path: list[Node]) -> tuple[Binding, ...]:
    """The names in `require("a").b` and `const { b, c } = require("a")`; none where the whole module is taken."""
    if len(path) < 4 or path[-2].type != "call_expression" or path[-2].end_byte != site.end:
        return ()
    holder = path[-3]
    if holder.type == "member_expression":
        keys = [holder.child_by_field_name("property")]
    elif holder.type == "variable_declarator" and holder.children[0].type == "object_pattern":
        keys = [
            item.child_by_field_name("key") or item.child_by_field_name("left") or item
            for item in holder.children[0].named_children
            if not item.is_extra
        ]
    else:
        return ()
    names = [text_of(key.text or b"") for key in keys if key and "property_identifier" in key.type]
    return tuple(Binding(name, "") for name in names) if len(names) == len(keys) else ()
