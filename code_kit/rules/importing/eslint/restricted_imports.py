"""`no-restricted-imports`, of ESLint or typescript-eslint: specifiers that may not be written."""

import re
from typing import Any

from code_kit.analyzer.resolution.builtins import BARE_BUILTINS, spellings
from code_kit.documents import field, strings
from code_kit.rules.importing.eslint.setting import Setting
from code_kit.rules.importing.shapes import as_list, shaped, texts
from code_kit.rules.importing.translation import DraftedRule, Untranslatable
from code_kit.rules.importing.wildcards import FOLDERS, escaped, glob_regex, matches
from code_kit.rules.rule import Document

_SHARED: dict[str, type] = {"message": str, "importNames": list, "allowImportNames": list, "allowTypeImports": bool}


def translate(setting: Setting) -> None:
    first = setting.first_option
    paths, patterns = setting.options, []
    if isinstance(first, dict) and "name" not in first:
        paths, patterns = as_list(first.get("paths")), as_list(first.get("patterns"))
    if strings(patterns):
        patterns = [{"group": patterns}]
    paths = [{"name": path} if isinstance(path, str) else path for path in paths]
    names = [field(path, "name", str) for path in paths]
    for path, name in zip(paths, names, strict=True):
        with setting.rule(name) as rule:
            shaped(path, name=str, **_SHARED)
            _check_builtins([f"^{escaped(other)}$" for other in names], BARE_BUILTINS & spellings(name))
            is_plain = re.fullmatch(r"(node:)?[\w@#~$.-]+(/[\w@.-]+)*", name)
            _draft(setting, rule, path, [name if is_plain else f"regex:^{escaped(name)}$"])
    for pattern in patterns:
        with setting.rule([*strings(field(pattern, "group", list)), field(pattern, "regex", str)][0]) as rule:
            name_patterns = {"importNamePattern": str, "allowImportNamePattern": str}
            shaped(pattern, group=list, regex=str, caseSensitive=bool, **name_patterns, **_SHARED)
            regexes = [_portable(pattern["regex"])] if "regex" in pattern else _group(texts(pattern.get("group")))
            if not pattern.get("caseSensitive"):
                regexes = [f"(?i:{regex})" for regex in regexes]
            _check_builtins(regexes, BARE_BUILTINS)
            _draft(setting, rule, pattern, [f"regex:{regex}" for regex in regexes])


def _draft(setting: Setting, rule: DraftedRule, entry: Document, specifiers: list[str]) -> None:
    names = texts(entry.get("importNames")) + ["!" + name for name in texts(entry.get("allowImportNames"))]
    for key, prefix in (("importNamePattern", "regex:"), ("allowImportNamePattern", "!regex:")):
        if key in entry:
            names.append(prefix + _portable(entry[key]))
    if entry.get("importNames") == []:
        return
    folder = setting.file.folder
    fields: dict[str, Any] = {"from": folder and folder + "/**", "specifier": specifiers, "names": names}
    fields["loads"] = ["eager", "never"]  # ESLint does not look at import().
    if entry.get("allowTypeImports"):
        fields["typeOnly"] = False
    rule.forbid(fields, why=entry.get("message", ""))
    rule.notes.append("no-restricted-imports spares require(), mocks and import() types. The draft does not.")
    if names:
        rule.notes.append('An import without names, such as `import "a"`, counts as taking every name.')


def _group(lines: list[str]) -> list[str]:
    """As in .gitignore: for a specifier or a folder above it, the last line that matches is not negated."""
    lines = [line.rstrip() for line in lines if line.strip() and not line.startswith("#")]
    taking = []
    for position, line in enumerate(lines):
        if not line.startswith("!"):
            later = [_line_regex(other[1:]) for other in lines[position + 1 :] if other.startswith("!")]
            taking.append(_line_regex(line) + (f"(?<!^(?:{'|'.join(later)}))" if later else ""))
    if not taking:
        raise Untranslatable("It matches no specifier. To ESLint, a pattern that starts with # is a comment.")
    return [f"^{regex}(?:/|$)" for regex in taking]


def _line_regex(line: str) -> str:
    glob = line.removesuffix("/")
    regex = glob_regex(re.sub(r"(?<!\\)[{}()]", r"\\\g<0>", glob.removeprefix("/")), micromatch=False)
    return ("" if "/" in glob else FOLDERS) + regex + ("(?=/)" if line.endswith("/") else "")


def _portable(regex: str) -> str:
    if re.search(r"\\[pPu]\{", regex):
        raise Untranslatable(f"{regex} needs the flag u, which no regular expression has here.")
    return regex


def _check_builtins(regexes: list[str], names: frozenset[str]) -> None:
    for name in sorted(names):
        if len({any(matches(regex, spelling) for regex in regexes) for spelling in spellings(name)}) > 1:
            raise Untranslatable(
                f"It tells {name} from node:{name}, which are one here. "
                f'To refuse both, forbid "to": "package:node:{name.partition("/")[0]}".'
            )
