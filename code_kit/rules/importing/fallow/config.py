"""A config of fallow with those that it extends: how severe each check is, and which files it spares."""

import os
from functools import cached_property
from typing import Any

from code_kit.documents import field, strings
from code_kit.errors import UserError
from code_kit.paths import below
from code_kit.rules.importing.fallow.zones import Spared, glob_selector, in_folder
from code_kit.rules.importing.reading import ToolFile, read_document
from code_kit.rules.importing.shapes import mode_of, texts
from code_kit.rules.importing.translation import DraftedRule, Untranslatable, negated
from code_kit.rules.importing.wildcards import escaped, glob_regex, matches
from code_kit.rules.rule import Document

BOUNDARIES, CYCLES, POLICY = "boundary-violation", "circular-dependency", "policy-violation"
_ALWAYS_IGNORED = ["**/dist/**", "**/build/**", "**/coverage/**", "**/*.min.{js,mjs,cjs}", "**/*.bundle.js"]
_STANDS_FOR = {
    "cycles": (CYCLES, "re-export-cycle", "package-cycle"),
    "boundaries": (BOUNDARIES,),
    # As fallow 3 calls them.
    "circular-dependencies": (CYCLES,),
    "unlisted-dependencies": ("unlisted-dependency",),
    "dev-dependencies-in-production": ("dev-dependency-in-production",),
    "unused-files": ("unused-file",),
}


class FallowConfig:
    def __init__(self, file: ToolFile) -> None:
        self.file = file
        self.document = _extended(file.path, file.document)
        self.severities = field(self.document, "rules", dict)

    def set_mode(self, rule: DraftedRule, check: str, own_severity: str = "") -> None:
        """Raises Untranslatable if the check is off, or is for production code alone."""
        rule.mode = mode_of(self.severities.get(check, "warn" if check == POLICY else "error"))
        if own_severity:
            rule.mode = mode_of(own_severity)
        production = self.document.get("production")
        if production is True or field(production, "deadCode", bool):
            raise Untranslatable('"production" spares the files that fallow takes for tests and tools.')

    def spared(self, rule: DraftedRule, check: str) -> Spared:
        tag = self.file.tag("ignored-by-fallow")
        restored = [glob[1:] for glob in texts(self.document.get("ignorePatterns")) if glob.startswith("!")]
        rule.tags[tag] = [*map(glob_selector, self.ignored()), *negated(self.selectors(restored))]
        overridden = negated(list(map(glob_selector, self.overridden(rule, check))))
        return Spared([f"!tag:{tag}", *overridden], [f"!tag:{tag}"])

    def ignored(self) -> list[str]:
        """Globs, from the root."""
        own = [glob for glob in texts(self.document.get("ignorePatterns")) if not glob.startswith("!")]
        workspaces = self.workspaces_matching(self.document.get("ignoreWorkspaces")) - {"."}
        return self.from_root(_ALWAYS_IGNORED + own + [f"{escaped(folder)}/**" for folder in sorted(workspaces)])

    def overridden(self, rule: DraftedRule, check: str) -> list[str]:
        """The globs of the files for which an override switches a check off."""
        globs = []
        for override in field(self.document, "overrides", list):
            severity = severities_in(override).get(check)
            if severity == "off":
                globs += self.from_root(override.get("files"))
            elif severity and (globs or (severity == "error") != (rule.mode == "block")):
                raise Untranslatable(f'An override gives it the severity "{severity}" for some files.')
        return globs

    def from_root(self, globs: Any) -> list[str]:
        return [in_folder(self.file.folder, glob) for glob in texts(globs)]

    def selectors(self, globs: Any) -> list[str]:
        return list(map(glob_selector, self.from_root(globs)))

    @cached_property
    def workspaces(self) -> dict[str, str]:
        """The name of each, by its folder from the config's. That one is `.`."""
        top = self.file.tree.project.from_top(self.file.folder).rstrip("/")
        members = self.file.graph.resolver.packages.workspaces.members(top)
        folders = {below(folder, top): name for name, folders in members.items() for folder in folders}
        own_name = field(self.file.settings(f"{self.file.folder}/package.json".lstrip("/")), "name", str)
        return {folder: name for folder, name in folders.items() if folder} | {".": own_name}

    def workspaces_matching(self, patterns: Any) -> set[str]:
        """A pattern is for the name or the folder. One with `!` takes back what earlier ones matched."""
        found: set[str] = set()
        for pattern in texts(patterns):
            regex = f"^{glob_regex(pattern.removeprefix('!').removeprefix('./') or '.', micromatch=False)}$"
            own = {folder for folder, name in self.workspaces.items() if matches(regex, folder) or matches(regex, name)}
            found = found - own if pattern.startswith("!") else found | own
        return found


def severities_in(document: Any) -> Document:
    """By the name of each check. Its own entry goes before that of its group."""
    rules = field(document, "rules", dict)
    by_other_names = {check: rules[name] for name in _STANDS_FOR if name in rules for check in _STANDS_FOR[name]}
    return by_other_names | {name: severity for name, severity in rules.items() if name not in _STANDS_FOR}


def _extended(path: str, document: Document, above: tuple[str, ...] = ()) -> Document:
    if os.path.realpath(path) in above:
        raise UserError(f'{path} extends itself. Take it out of "extends".')
    merged: Document = {}
    for source in strings(document.get("extends")):
        if source.startswith(("npm:", "https://", "http://")):
            raise UserError(
                f"{path} extends {source}, which only fallow can read. "
                "Run `fallow config show > fallow-rules.json`, and pass that file to --from."
            )
        base = os.path.join(os.path.dirname(path), source)
        merged = _merged(merged, _extended(base, read_document(base), (*above, os.path.realpath(path))))
    banned = document.get("bannedDependencies")
    by_pattern = banned if isinstance(banned, dict) else dict.fromkeys(strings(banned), "")
    return _merged(merged, document | {"rules": severities_in(document), "bannedDependencies": by_pattern})


def _merged(base: Document, own: Document) -> Document:
    nested = [key for key in own if isinstance(own[key], dict) and isinstance(base.get(key), dict)]
    return base | own | {key: _merged(base[key], own[key]) for key in nested}
