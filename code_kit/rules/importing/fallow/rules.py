"""Drafts fallow's boundaries, bans and cycles, and lists its other checks."""

from typing import Any

from code_kit.documents import field
from code_kit.paths import join
from code_kit.rules.importing.fallow.bans import draft_banned_dependency, draft_banned_import
from code_kit.rules.importing.fallow.config import BOUNDARIES, CYCLES, POLICY, FallowConfig, severities_in
from code_kit.rules.importing.fallow.zones import Zones
from code_kit.rules.importing.reading import ToolFile, read_document
from code_kit.rules.importing.shapes import as_list, shaped, texts
from code_kit.rules.importing.translation import DraftedRule, Translation, Untranslatable
from code_kit.rules.importing.wildcards import as_globs, glob_regex
from code_kit.rules.rule import Document

_NEAREST = {
    "package-cycle": '"cycles" with "by": "package" comes nearest. Choose its "loads".',
    "unlisted-dependency": '"undeclaredPackages" comes nearest, but reads only the nearest package.json.',
    "dev-dependency-in-production": 'fallow works out which code is for production. Name it, and use "declaredIn".',
    "unused-file": 'fallow\'s plugins work out the entry points. Name them, and use "unreachable".',
}
"""Checks of imports that are on by default."""


def recognises(document: Document) -> bool:
    own_keys = document.keys() & {"boundaries", "rulePacks", "bannedDependencies"}
    return bool(own_keys or CYCLES in severities_in(document) or "fallow" in field(document, "$schema", str))


def translate(file: ToolFile, translation: Translation) -> None:
    config = FallowConfig(file)
    if boundaries := config.document.get("boundaries"):
        _draft_boundaries(translation, config, boundaries)
    for source in as_list(config.document.get("rulePacks")):
        is_path = isinstance(source, str)
        pack = read_document(file.tree.project.absolute(join(file.folder, source))) if is_path else source
        for entry in field(pack, "rules", list):
            with translation.rule(f"{field(pack, 'name', str)}/{field(entry, 'id', str)}") as rule:
                draft_banned_import(rule, config, entry)
    for pattern in config.document["bannedDependencies"]:
        with translation.rule(f"banned-dependency:{pattern}") as rule:
            draft_banned_dependency(rule, config, pattern)
    if config.severities.get(CYCLES) != "off":
        with translation.rule(CYCLES) as rule:
            _draft_cycles(rule, config)
    for name, severity in (dict.fromkeys(_NEAREST) | config.severities).items():
        if severity != "off" and name not in (BOUNDARIES, CYCLES, POLICY):
            translation.leave_out(name, _NEAREST.get(name, "No rule here does what this check does."))
    translation.note(
        "fallow's checks of unused exports, duplicates and complexity have no counterpart here.",
        "fallow-ignore comments have no effect here. Accepting the draft records those imports as known.",
    )


def _draft_boundaries(translation: Translation, config: FallowConfig, boundaries: Any) -> None:
    try:
        zones = Zones(config.file, boundaries)
        tags = zones.tags()
    except Untranslatable as error:
        translation.leave_out(BOUNDARIES, str(error))
        return
    for entry in zones.rules:
        with translation.rule(f"{BOUNDARIES}:{field(entry, 'from', str)}") as rule:
            config.set_mode(rule, BOUNDARIES)
            rule.tags |= tags
            zones.draft_rule(rule, entry, config.spared(rule, BOUNDARIES))
    for zone in (zone for zone in zones.all if zone.public):
        with translation.rule(f"public-files:{zone.name}") as rule:
            config.set_mode(rule, BOUNDARIES)
            rule.tags |= tags
            zones.draft_public_files(rule, zone, config.spared(rule, BOUNDARIES))
    if field(boundaries, "coverage", dict).get("requireAllFiles"):
        translation.leave_out("boundaries.coverage", "No rule demands a tag of every file.")
    if field(boundaries, "calls", dict).get("forbidden"):
        translation.leave_out("boundaries.calls", "The rules here judge imports, not calls.")


def _draft_cycles(rule: DraftedRule, config: FallowConfig) -> None:
    config.set_mode(rule, CYCLES)
    options = shaped(config.document.get("circularDependencies", {}), ignoreLazyImports=bool, allow=list)
    if options.get("allow"):
        rule.notes.append("Accepting the draft records the cycles of circularDependencies.allow as known.")
    hidden = texts(config.document.get("ignoreFindings"))
    if any(glob.startswith("!") for glob in hidden):
        raise Untranslatable('"ignoreFindings" has a pattern with "!", and "exclude" takes none.')
    exclude = config.ignored() + config.overridden(rule, CYCLES) + config.from_root(hidden)
    converted = [as_globs(f"^{glob_regex(glob, micromatch=False)}$") for glob in exclude]
    if None in converted:
        raise Untranslatable("No glob here says the same as one of those for the files that it spares.")
    paths = [config.file.folder + "/**"] if config.file.folder else []
    scope = {"paths": paths, "exclude": [glob for globs in converted for glob in globs or ()]}
    if options.get("ignoreLazyImports"):
        rule.add("cycles", scope)
        rule.leave_out("for cycles through require() in a function", '"loads" does not tell that from import().')
    else:
        rule.add("cycles", scope | {"loads": ["eager", "lazy"]})
