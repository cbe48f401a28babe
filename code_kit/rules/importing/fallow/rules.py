"""Drafts fallow's boundaries, banned imports and cycles, and lists its other checks."""

import os
from typing import Any

from code_kit.documents import field, strings
from code_kit.errors import UserError
from code_kit.paths import join
from code_kit.rules.importing.fallow.zones import Spared, Zones, glob_selector, in_folder
from code_kit.rules.importing.reading import ToolFile, read_document
from code_kit.rules.importing.shapes import mode_of, shaped, texts
from code_kit.rules.importing.translation import DraftedRule, Translation, Untranslatable
from code_kit.rules.importing.wildcards import as_globs, glob_regex
from code_kit.rules.rule import Document

_BOUNDARIES, _CYCLES, _POLICY = "boundary-violation", "circular-dependencies", "policy-violation"
_ALWAYS_IGNORED = ["**/dist/**", "**/build/**", "**/coverage/**", "**/*.min.{js,mjs,cjs}", "**/*.bundle.js"]
_NEAREST = {
    "package-cycle": '"cycles" with "by": "package" comes nearest. Choose its "loads".',
    "unlisted-dependencies": '"undeclaredPackages" comes nearest, but reads only the nearest package.json.',
    "dev-dependencies-in-production": 'fallow works out which code is for production. Name it, and use "declaredIn".',
    "unused-files": 'fallow\'s plugins work out the entry points. Name them, and use "unreachable".',
}
"""Checks of imports that are on by default."""


def recognises(document: Document) -> bool:
    own_keys = document.keys() & {"boundaries", "rulePacks"}
    return bool(own_keys or _CYCLES in field(document, "rules", dict) or "fallow" in field(document, "$schema", str))


def translate(file: ToolFile, translation: Translation) -> None:
    config = _Config(file, translation)
    if config.document.get("boundaries"):
        config.draft_boundaries()
    for path in strings(config.document.get("rulePacks")):
        pack = read_document(file.tree.project.absolute(join(file.folder, path)))
        for entry in field(pack, "rules", list):
            name = f"{field(pack, 'name', str)}/{field(entry, 'id', str)}"
            with translation.rule(name) as rule:
                config.set_mode(rule, _POLICY, field(entry, "severity", str))
                config.draft_banned_import(rule, entry)
    if config.severities.get(_CYCLES) != "off":
        with translation.rule(_CYCLES) as rule:
            config.set_mode(rule, _CYCLES)
            config.draft_cycles(rule)
    for name, severity in (dict.fromkeys(_NEAREST) | config.severities).items():
        if severity != "off" and name not in (_BOUNDARIES, _CYCLES, _POLICY):
            translation.leave_out(name, _NEAREST.get(name, "No rule here does what this check does."))
    translation.note(
        "fallow's checks of unused exports, duplicates and complexity have no counterpart here.",
        "fallow-ignore comments have no effect here. Accepting the draft records those imports as known.",
    )


class _Config:
    def __init__(self, file: ToolFile, translation: Translation) -> None:
        self._file, self._translation = file, translation
        self.document = _extended(file.path, file.document)
        self.severities = field(self.document, "rules", dict)

    def set_mode(self, rule: DraftedRule, check: str, own_severity: str = "") -> None:
        """Raises Untranslatable if the check is off, or is for production code alone."""
        rule.mode = mode_of(self.severities.get(check, "warn" if check == _POLICY else "error"))
        if own_severity:
            rule.mode = mode_of(own_severity)
        production = self.document.get("production")
        if production is True or field(production, "deadCode", bool):
            raise Untranslatable('"production" spares the files that fallow takes for tests and tools.')

    def draft_boundaries(self) -> None:
        boundaries = self.document["boundaries"]
        try:
            zones = Zones(self._file, boundaries)
            tags = zones.tags()
        except Untranslatable as error:
            self._translation.leave_out(_BOUNDARIES, str(error))
            return
        for entry in zones.rules:
            with self._translation.rule(f"{_BOUNDARIES}:{field(entry, 'from', str)}") as rule:
                self.set_mode(rule, _BOUNDARIES)
                rule.tags |= tags
                zones.draft_rule(rule, entry, self._spared(rule, _BOUNDARIES))
        for zone in (zone for zone in zones.all if zone.public):
            with self._translation.rule(f"public-files:{zone.name}") as rule:
                self.set_mode(rule, _BOUNDARIES)
                rule.tags |= tags
                zones.draft_public_files(rule, zone, self._spared(rule, _BOUNDARIES))
        if field(boundaries, "coverage", dict).get("requireAllFiles"):
            self._translation.leave_out("boundaries.coverage", "No rule demands a tag of every file.")
        if field(boundaries, "calls", dict).get("forbidden"):
            self._translation.leave_out("boundaries.calls", "The rules here judge imports, not calls.")

    def draft_banned_import(self, rule: DraftedRule, entry: Any) -> None:
        if field(entry, "kind", str) != "banned-import":
            raise Untranslatable("The rules here judge imports, not calls or exports.")
        lists = dict.fromkeys(("specifiers", "allowNames", "files", "exclude", "zones"), list)
        shaped(entry, id=str, kind=str, message=str | None, severity=str | None, ignoreTypeOnly=bool, **lists)
        sources = list(map(glob_selector, self._from_root(entry.get("files"))))
        if entry.get("zones"):
            if sources:
                raise Untranslatable('It has both "files" and "zones", and selectors here only add up.')
            zones = Zones(self._file, self.document.get("boundaries", {}))
            rule.tags |= zones.tags()
            sources = [selector for name in texts(entry["zones"]) for selector in zones.selectors(name)]
        sources = sources or list(map(glob_selector, self._from_root("**")))
        sources += ["!" + glob_selector(glob) for glob in self._from_root(entry.get("exclude"))]
        names = texts(entry.get("specifiers"))
        if not names:
            return
        fields: Document = {
            "from": sources + self._spared(rule, _POLICY).sources,
            "specifier": [name + "*/*" if name.endswith("/*") else name + "/**" for name in names],
            "names": ["!" + name for name in texts(entry.get("allowNames"))],
            "loads": ["eager", "never"],  # fallow does not look at import() for this.
        }
        if entry.get("ignoreTypeOnly"):
            fields["typeOnly"] = False
        rule.forbid(fields, why=entry.get("message") or "")
        rule.notes.append("fallow's banned-import passes over require() and mocks. The draft does not.")

    def draft_cycles(self, rule: DraftedRule) -> None:
        options = shaped(self.document.get("circularDependencies", {}), ignoreLazyImports=bool, allow=list)
        if options.get("allow"):
            rule.notes.append("Accepting the draft records the cycles of circularDependencies.allow as known.")
        exclude = [glob for globs in (self._ignored(), self._overridden(rule, _CYCLES)) for glob in globs]
        converted = [as_globs(f"^{glob_regex(glob, micromatch=False)}$") for glob in exclude]
        if None in converted:
            raise Untranslatable("No glob here says the same as one of those for the files that it spares.")
        paths = [self._file.folder + "/**"] if self._file.folder else []
        scope = {"paths": paths, "exclude": [glob for globs in converted for glob in globs or ()]}
        if options.get("ignoreLazyImports"):
            rule.add("cycles", scope)
            rule.leave_out("for cycles through require() in a function", '"loads" does not tell that from import().')
        else:
            rule.add("cycles", scope | {"loads": ["eager", "lazy"]})

    def _spared(self, rule: DraftedRule, check: str) -> Spared:
        tag = self._file.tag("ignored-by-fallow")
        restored = [glob[1:] for glob in texts(self.document.get("ignorePatterns")) if glob.startswith("!")]
        ignored = list(map(glob_selector, self._ignored()))
        rule.tags[tag] = ignored + ["!" + glob_selector(glob) for glob in self._from_root(restored)]
        overridden = ["!" + glob_selector(glob) for glob in self._overridden(rule, check)]
        return Spared([f"!tag:{tag}", *overridden], [f"!tag:{tag}"])

    def _ignored(self) -> list[str]:
        own = [glob for glob in texts(self.document.get("ignorePatterns")) if not glob.startswith("!")]
        return self._from_root(_ALWAYS_IGNORED + own)

    def _overridden(self, rule: DraftedRule, check: str) -> list[str]:
        """The globs of the files for which an override switches a check off."""
        globs = []
        for override in field(self.document, "overrides", list):
            severity = field(override, "rules", dict).get(check)
            if severity == "off":
                globs += self._from_root(override.get("files"))
            elif severity and (globs or (severity == "error") != (rule.mode == "block")):
                raise Untranslatable(f'An override gives it the severity "{severity}" for some files.')
        return globs

    def _from_root(self, globs: Any) -> list[str]:
        return [in_folder(self._file.folder, glob) for glob in texts(globs)]


def _extended(path: str, document: Document, above: tuple[str, ...] = ()) -> Document:
    if os.path.realpath(path) in above:
        raise UserError(f'{path} extends itself. Take it out of "extends".')
    merged: Document = {}
    for source in strings(document.get("extends")):
        if source.startswith(("npm:", "https://", "http://")):
            raise UserError(
                f"{path} extends {source}, which only fallow can read. "
                "Run `fallow config > fallow-rules.json`, and pass that file to --from."
            )
        base = os.path.join(os.path.dirname(path), source)
        merged = _merged(merged, _extended(base, read_document(base), (*above, os.path.realpath(path))))
    return _merged(merged, document)


def _merged(base: Document, own: Document) -> Document:
    nested = [key for key in own if isinstance(own[key], dict) and isinstance(base.get(key), dict)]
    return base | own | {key: _merged(base[key], own[key]) for key in nested}
