"""What a file exports, and which of those names it only passes on. Rules use this to see through barrels."""

from collections.abc import Iterator

from tree_sitter import Node

from code_kit.analyzer.extraction.commonjs import Assigned, CommonJs, Origin
from code_kit.analyzer.extraction.extract import file_sites, unreadable
from code_kit.analyzer.extraction.found import Exports
from code_kit.analyzer.extraction.header import normalize
from code_kit.analyzer.extraction.statements import ANY_NAME
from code_kit.analyzer.extraction.syntax import parse_script
from code_kit.analyzer.languages import SCRIPT_DIALECTS


def read_exports(source: bytes, dialect: str) -> Exports:
    source = normalize(source)
    if unreadable(source):
        return Exports([], {}, [], False)
    sites = file_sites(source, dialect, whole=True)
    imported = {
        binding.local: (site.specifier, binding.imported, binding.type_only)
        for site in sites
        if site.kind == "import" and site.specifier is not None
        for binding in site.bindings
    }
    exports = Exports([], {}, [], False)
    for site in sites:
        for name, exported_as, type_only in site.bindings if site.kind in ("export", "local") else ():
            if site.specifier is not None and exported_as == "*":
                exports.stars.append((site.specifier, type_only))
            elif site.specifier is not None:
                exports.forwarded[exported_as] = (site.specifier, name, type_only)
            elif name == ANY_NAME:
                continue
            elif name in imported:
                specifier, name_there, is_type = imported[name]
                exports.forwarded[exported_as] = (specifier, name_there, is_type or type_only)
            else:
                exports.own.append(exported_as)
    if dialect not in SCRIPT_DIALECTS:
        return exports
    root = parse_script(source, dialect)
    statements = [node for node in root.named_children if node.type == "export_statement"]
    for statement in statements:
        if any(child.type == "default" for child in statement.children):
            exports.own.extend({"default"} - exports.forwarded.keys())
        elif declaration := statement.child_by_field_name("declaration"):
            exports.own.extend(_declared_names(declaration))
    # What `export =` and `export import a = b` offer has no declaration to read.
    is_opaque = any(child.type in ("=", "import_alias") for statement in statements for child in statement.children)
    is_complete = bool(statements) and not root.has_error and not is_opaque
    is_module = bool(statements) and not is_opaque
    required = [site for site in sites if site.kind == "require"]
    if required or not is_module:
        commonjs = CommonJs(source, root, required if is_module else sites)
        local_names = {new: old for site in sites if site.kind == "local" for old, new, _ in site.bindings}
        origins = {name: list(commonjs.variables.get(local_names.get(name, name), ())) for name in exports.own}
        exports = _with_commonjs(exports, origins, commonjs.assigned(), is_module=is_module)
    return exports._replace(own=list(dict.fromkeys(exports.own)), complete=is_complete)


def _with_commonjs(
    exports: Exports, origins: dict[str, list[Origin]], assigned: Iterator[Assigned], *, is_module: bool
) -> Exports:
    """`origins` says where the value of each name that the file declares comes from."""
    whole: list[Origin] = []
    for name, found in assigned:
        if name == "*":
            whole += found
        else:
            origins.setdefault(name, []).extend(found)
    if not is_module and "default" not in origins:  # A default import takes `module.exports` as a whole.
        everything = [*whole, *(origin for found in origins.values() for origin in found)]
        origins |= {"default": everything} if everything else {}
    exports.stars.extend((specifier, False) for specifier, name in whole if name == "*")
    origins["*"] = [(specifier, name) for specifier, name in whole if name != "*"]
    further: list[tuple[str, str, str]] = []
    for name, found in origins.items():
        for specifier, name_there in dict.fromkeys(found):
            if name in exports.forwarded:
                further.append((name, specifier, name_there))
            else:
                exports.forwarded[name] = (specifier, name_there, False)
    own = [name for name, found in origins.items() if not found and name != "*"]
    return exports._replace(own=own, also_forwarded=tuple(further))


def _declared_names(declaration: Node) -> Iterator[str]:
    pending = [declaration]
    while pending:
        node = pending.pop()
        if node.type in ("identifier", "type_identifier", "shorthand_property_identifier_pattern"):
            yield (node.text or b"").decode(errors="backslashreplace")
        elif inner := next(filter(None, map(node.child_by_field_name, ("name", "left", "value", "object"))), None):
            pending.append(inner)
        else:
            pending += reversed(node.named_children)
