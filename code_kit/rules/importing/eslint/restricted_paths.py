"""`import/no-restricted-paths`: the files in a zone's `target` do not import those in its `from`."""

import os
import re

from code_kit.documents import field, strings
from code_kit.paths import below, join
from code_kit.rules.importing.eslint.setting import Setting
from code_kit.rules.importing.reading import ToolFile
from code_kit.rules.importing.shapes import TEXTS, shaped, texts
from code_kit.rules.importing.translation import AS_WRITTEN, DraftedRule, Untranslatable
from code_kit.rules.importing.wildcards import glob_regex, path_selector
from code_kit.rules.rule import Document


def translate(setting: Setting) -> None:
    for zone in field(setting.first_option, "zones", list):
        targets = strings(field(zone, "target", list) or field(zone, "target", str))
        with setting.rule(join("", "".join(targets[:1]))) as rule:
            base = shaped(setting.first_option, zones=list, basePath=str).get("basePath", "")
            shaped(zone, message=str, **dict.fromkeys(("target", "from", "except"), TEXTS))
            _draft(rule, setting.file, base, zone)


def _draft(rule: DraftedRule, file: ToolFile, base: str, zone: Document) -> None:
    importers, forbidden = (
        [file.from_root(os.path.join(base, path)) for path in texts(zone.get(key))] for key in ("target", "from")
    )
    exceptions = texts(zone.get("except"))
    if not importers or not forbidden:
        raise Untranslatable('It lacks "target" or "from".')
    if not any(map(_is_glob, forbidden)):
        allowed = [_inside(file, folder, path) for folder in forbidden for path in exceptions]
    elif all(map(_is_glob, forbidden + exceptions)):
        # These are matched against absolute paths, so one that starts with a plain folder matches nothing.
        allowed = [
            path if path[0] == "*" else file.from_root(path) for path in exceptions if path.startswith(("**", "/"))
        ]
    else:
        raise Untranslatable("It mixes globs and plain paths, which the plugin reports as an error.")
    fields = {"from": importers, "to": forbidden, "allow": allowed}
    rule.why = zone.get("message", "")
    rule.forbid({key: list(map(_selector, paths)) for key, paths in fields.items()} | AS_WRITTEN)


def _inside(file: ToolFile, folder: str, exception: str) -> str:
    path = file.from_root(exception) if os.path.isabs(exception) else join(folder, exception)
    if _is_glob(exception) or (path != folder and below(path, folder) is None):
        raise Untranslatable(
            f"The exception {exception} is no plain path inside {folder}, so the plugin never finds it."
        )
    return path


def _is_glob(path: str) -> bool:
    return bool(re.search(r"\*|\[.+\]|\{.+\}|[!@+?]\(.*\)|\(.*\|.*\)", path))


def _selector(path: str) -> str:
    return path_selector(glob_regex(path, micromatch=False)) if _is_glob(path) else path or "**"
