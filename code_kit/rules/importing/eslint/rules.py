"""Hands each rule of a printed config to its translator."""

import re
from collections.abc import Callable
from typing import Any

from code_kit.documents import field
from code_kit.errors import UserError
from code_kit.rules.importing.eslint import boundaries, nx, restricted_imports, restricted_paths
from code_kit.rules.importing.eslint.setting import Setting, settings_in
from code_kit.rules.importing.reading import ToolFile
from code_kit.rules.importing.translation import Translation
from code_kit.rules.rule import Document

_TRANSLATORS: dict[str, Callable[[Setting], None]] = {
    r"@(nx|nrwl/nx)/enforce-module-boundaries": nx.translate,
    r"@?boundaries/.*": boundaries.translate,
    r"import(-x)?/no-restricted-paths": restricted_paths.translate,
    r"((@typescript-eslint|ts)/)?no-restricted-imports": restricted_imports.translate,
}
_NEAREST = {
    r"import(-x)?/no-cycle": "cycles",
    r"import(-x)?/no-extraneous-dependencies|n(ode)?/no-extraneous-(import|require)": "undeclaredPackages",
    r"import(-x)?/no-(internal-modules|nodejs-modules|relative-(packages|parent-imports))": "forbid",
    r"no-restricted-modules|n(ode)?/no-restricted-(import|require)": "forbid",
}
"""Other rules about what may be imported, each with the kind of rule that comes nearest."""


def recognises(document: Document) -> bool:
    is_printed = document.keys() & {"plugins", "languageOptions", "parserOptions", "settings", "env"}
    rules = field(document, "rules", dict)
    return "boundaries" not in document and bool(
        any(_look_up(_TRANSLATORS, name) for name in rules)
        or (is_printed and any(isinstance(value, list) for value in rules.values()))
    )


def translate(file: ToolFile, translation: Translation) -> None:
    if file.document.get("extends") or file.document.get("overrides"):
        raise UserError(
            f"{file.path} has parts that ESLint merges. Pass what `eslint --print-config SOURCE_FILE` prints."
        )
    for setting in settings_in(file, translation):
        if translator := _look_up(_TRANSLATORS, setting.name):
            translator(setting)
        elif nearest := _look_up(_NEAREST, setting.name):
            translation.leave_out(setting.name, f'It has no exact translation. The nearest rule here is "{nearest}".')
    translation.note(
        "ESLint prints the rules of one file, and the draft applies them to all. Where your config gives some files "
        'other rules, or ignores them, narrow "from".',
        "Mocks, require(), new URL() and globs are imports here, also where ESLint's rule passes over them.",
        "eslint-disable comments have no effect here. Accepting the draft records those imports as known.",
    )


def _look_up(table: dict[str, Any], name: str) -> Any:
    return next((value for regex, value in table.items() if re.fullmatch(regex, name)), None)
