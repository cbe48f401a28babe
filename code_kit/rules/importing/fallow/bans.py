"""fallow's bans of specifiers: the `banned-import` rules of its packs, and `bannedDependencies`."""

import re
from typing import Any

from code_kit.documents import field
from code_kit.paths import below
from code_kit.rules.importing.fallow.config import POLICY, FallowConfig
from code_kit.rules.importing.fallow.zones import Zones
from code_kit.rules.importing.shapes import shaped, texts
from code_kit.rules.importing.translation import DraftedRule, Untranslatable, negated
from code_kit.rules.importing.wildcards import escaped
from code_kit.rules.rule import Document

_PLACES = dict.fromkeys(("files", "exclude", "zones"), list)
_WORKSPACES = dict.fromkeys(("workspaces", "allowWorkspaces"), list)
_TEXT: Any = str | None


def draft_banned_import(rule: DraftedRule, config: FallowConfig, entry: Any) -> None:
    config.set_mode(rule, POLICY, field(entry, "severity", str))
    if field(entry, "kind", str) != "banned-import":
        raise Untranslatable("The rules here judge imports, not calls or exports.")
    lists = dict.fromkeys(("specifiers", "allowNames", "denyNames"), list) | _PLACES
    shaped(entry, id=str, kind=str, message=_TEXT, severity=_TEXT, ignoreTypeOnly=bool, matchSubpaths=bool, **lists)
    if specifiers := texts(entry.get("specifiers")):
        subpaths = "/**" if entry.get("matchSubpaths", True) else ""
        fields = {
            "specifier": [text + ("*/*" if text.endswith("/*") else subpaths) for text in specifiers],
            "names": texts(entry.get("denyNames")) + negated(texts(entry.get("allowNames"))),
        }
        _forbid(rule, config, entry, fields, entry.get("message") or "")
        rule.notes.append("fallow's banned-import skips unused files, and before version 4 require() and import().")
        if entry.get("denyNames"):
            rule.notes.append('An import without names, such as `import "x"`, takes every name here.')


def draft_banned_dependency(rule: DraftedRule, config: FallowConfig, pattern: str) -> None:
    entries = config.document["bannedDependencies"]
    entry = {"reason": entries[pattern]} if isinstance(entries[pattern], str) else entries[pattern]
    lists = _PLACES | _WORKSPACES | {"sections": list}
    shaped(entry, reason=_TEXT, replacement=_TEXT, severity=_TEXT, ignoreTypeOnly=bool, **lists)
    config.set_mode(rule, POLICY, entry.get("severity") or "error")
    specifiers = _specifiers(pattern)
    # Of the entries that apply to an import, only the most specific counts.
    for other in (other for other in entries if other != pattern and below(other, pattern.removesuffix("/*"))):
        specifiers += negated(_specifiers(other))
        if any(field(entries[other], key, list) for key in _PLACES | _WORKSPACES):
            rule.leave_out(f"for {other} outside the files of its own entry", "Add a rule for those files.")
    replacement = f"Use {entry['replacement']} instead." if entry.get("replacement") else ""
    _forbid(rule, config, entry, {"specifier": specifiers}, f"{entry.get('reason') or ''} {replacement}".strip())
    rule.notes.append("fallow also looks for bannedDependencies in package.json. The draft judges only imports.")


def _specifiers(pattern: str) -> list[str]:
    with_version = re.sub(r"^(@[^/]+/)?[^/]+", r"\g<0>{,@*}", pattern)
    return [f"{pattern}/**", f"npm:{with_version}/**"]


def _forbid(rule: DraftedRule, config: FallowConfig, entry: Document, fields: Document, why: str) -> None:
    inside, outside = _workspaces(rule, config, entry)
    limits = {"files": config.selectors(entry.get("files")), "workspaces": inside}
    if entry.get("zones"):
        zones = Zones(config.file, config.document.get("boundaries", {}))
        rule.tags |= zones.tags()
        limits["zones"] = [selector for name in texts(entry["zones"]) for selector in zones.selectors(name)]
    given = [key for key in limits if limits[key]]
    if len(given) > 1:
        raise Untranslatable(f'It has both "{given[0]}" and "{given[1]}", and selectors here only add up.')
    sources = limits[given[0]] if given else config.selectors("**")
    sources += negated(config.selectors(entry.get("exclude")) + outside) + config.spared(rule, POLICY).sources
    rule.forbid({"from": sources} | fields | ({"typeOnly": False} if entry.get("ignoreTypeOnly") else {}), why=why)


def _workspaces(rule: DraftedRule, config: FallowConfig, entry: Document) -> tuple[list[str], list[str]]:
    """Selectors for those that it is limited to, if any, and for those to take out again."""
    if not any(map(entry.get, _WORKSPACES)):
        return [], []
    every = set(config.workspaces)
    inside = config.workspaces_matching(entry["workspaces"]) if entry.get("workspaces") else every
    inside = inside - config.workspaces_matching(entry.get("allowWorkspaces"))
    if not inside:
        raise Untranslatable("It applies to no workspace.")
    outside = [one for one in every - inside if "." in inside or any(below(one, other) for other in inside)]
    if any(below(one, other) for one in inside for other in outside):
        raise Untranslatable("It applies to a workspace inside one that it spares.")
    rule.notes.append("Where fallow names workspaces, the draft has today's folders. Add later ones yourself.")
    limited_to, taken_out = (
        config.selectors([f"{escaped(folder)}/**" for folder in sorted(folders)])
        for folders in (() if "." in inside else inside, outside)
    )
    return limited_to, taken_out
