"""Merges a config with those that it `extends`."""

import os

from code_kit.documents import field, strings
from code_kit.errors import UserError
from code_kit.rules.importing.reading import installed_file, read_document
from code_kit.rules.importing.translation import Translation
from code_kit.rules.rule import Document

_ENDINGS = ("", ".js", ".json", ".cjs", ".mjs", ".ts", ".cts", ".mts", "/index.js", "/index.json")


def extended(path: str, document: Document, translation: Translation, above: tuple[str, ...] = ()) -> Document:
    """Raises UserError for a file that is missing, broken or extends itself."""
    if os.path.realpath(path) in above:
        raise UserError(f'{path} extends itself. Take it out of "extends".')
    for key, kind in {"forbidden": list, "allowed": list, "required": list, "options": dict}.items():
        if not isinstance(document.get(key, kind()), kind):
            raise UserError(f'In {path}, "{key}" should be {"a list" if kind is list else "an object"}.')
    for specifier in strings(document.get("extends")):
        if base := _find(specifier, path):
            inherited = extended(base, read_document(base), translation, (*above, os.path.realpath(path)))
            document = _merged(document, inherited)
        else:
            reason = "Node did not find it, so its rules and options are missing. Install it, and draft again."
            translation.leave_out(f"extends {specifier}", reason)
    return document


def _find(specifier: str, importer: str) -> str | None:
    if not specifier.startswith(".") and not os.path.isabs(specifier):
        return installed_file(specifier, importer)
    stem = os.path.normpath(os.path.join(os.path.dirname(importer), specifier))
    if path := next((stem + ending for ending in _ENDINGS if os.path.isfile(stem + ending)), None):
        return path
    raise UserError(f"{importer} extends {specifier}, and there is no such file.")


def _merged(own: Document, base: Document) -> Document:
    merged = base | own
    merged["options"] = field(base, "options", dict) | field(own, "options", dict)
    merged["allowed"] = field(own, "allowed", list) + field(base, "allowed", list)
    for key in ("forbidden", "required"):
        # A rule takes the keys that it lacks from the base's rule of the same name.
        rules: dict[str, object] = {}
        for rule in field(own, key, list) + field(base, key, list):
            identity = field(rule, "name", str) or repr(rule)
            rules[identity] = rule | field(rules, identity, dict) if isinstance(rule, dict) else rule
        merged[key] = list(rules.values())
    return merged
