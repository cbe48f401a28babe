"""Drafts each rule of a config as the kind of rule that says the same here."""

import json
import re
from functools import cache
from itertools import takewhile
from typing import Any

from code_kit.analyzer.loads import EAGER, LAZY
from code_kit.documents import field
from code_kit.rules.importing.dependency_cruiser.allowed import draft_allowed
from code_kit.rules.importing.dependency_cruiser.extending import extended
from code_kit.rules.importing.dependency_cruiser.options import Options, patterns
from code_kit.rules.importing.dependency_cruiser.targets import Targets
from code_kit.rules.importing.dependency_cruiser.unreachable import draft_orphans, draft_unreachable
from code_kit.rules.importing.reading import ToolFile
from code_kit.rules.importing.shapes import TEXTS, mode_of, shaped, texts
from code_kit.rules.importing.translation import AS_WRITTEN, DraftedRule, Translation, Untranslatable
from code_kit.rules.importing.wildcards import search
from code_kit.rules.rule import Document

_KEYS = {"$schema", "extends", "forbidden", "allowed", "allowedSeverity", "required", "options"}
_INSTALLED = "It reads installed packages, and code-kit needs no node_modules."
_REASONS = {
    "couldNotResolve": (
        "verify fails on a new unresolved import in a file that any rule covers. "
        'For a package that does not exist, add "undeclaredPackages".'
    ),
    "exoticallyRequired": "Calls of other functions than require() are not imports here.",
    "license": _INSTALLED,
    "licenseNot": _INSTALLED,
    "module": "No rule counts the importers of a file.",
}
_OPTIONS_LEFT_OUT = {
    "exoticRequireStrings": _REASONS["exoticallyRequired"],
    "webpackConfig": 'No config of a bundler is run. Put the aliases that stay unresolved in "importAliases".',
    "builtInModules": "The list of builtins is fixed. Any other name counts as a package.",
    "knownViolations": "Accepting the draft records today's violations as known instead.",
}


def recognises(document: Document) -> bool:
    has_own_key = document.keys() & {"forbidden", "allowed", "required"}
    return bool(has_own_key) or "dependency-cruiser" in json.dumps(document.get("extends"), default=str)


def translate(file: ToolFile, translation: Translation) -> None:
    config = extended(file.path, file.document, translation)
    settings = field(config, "options", dict)
    forbidden = field(config, "forbidden", list)
    # It is read within each rule, so that an option that cannot be translated is the reason given for each.
    read_options = cache(lambda: Options(file, settings))
    for entry in forbidden:
        with translation.rule(field(entry, "name", str) or "unnamed") as rule:
            rule.mode = mode_of(field(entry, "severity", str) or "warn")
            _draft(rule, read_options(), entry)
    if config.get("allowed"):
        with translation.rule("not-in-allowed") as rule:
            rule.mode = mode_of(config.get("allowedSeverity", "warn"))
            draft_allowed(rule, read_options(), config["allowed"])
    for entry in field(config, "required", list):
        translation.leave_out(field(entry, "name", str) or "unnamed", "No rule demands an import.")
    for key in sorted(config.keys() - _KEYS):
        translation.leave_out(key, "This key of the config is not known here.")
    for key, reason in _OPTIONS_LEFT_OUT.items():
        if settings.get(key):
            translation.leave_out(f"options.{key}", reason)
    translation.note(
        "dependency-cruiser starts from the folders on its command line. The draft covers every file.",
        "Mocks, require.resolve(), new URL() and globs are imports here too, and an unresolved package is a package.",
    )


def _draft(rule: DraftedRule, options: Options, entry: Any) -> None:
    source, to = field(entry, "from", dict), field(entry, "to", dict)
    for key, reason in _REASONS.items():
        if field(entry, key, dict) or source.get(key) or to.get(key):
            raise Untranslatable(reason)
    shaped(entry, name=str, comment=str, severity=str, scope=str, to=dict, **{"from": dict})
    shaped(source, path=TEXTS, pathNot=TEXTS, orphan=bool)
    if source.get("orphan") is False:
        raise Untranslatable("No rule forbids the files that are not orphans.")
    if not {"from", "to"} <= entry.keys():
        raise Untranslatable('It lacks "from" or "to".')
    if entry.get("scope", "module") != "module":
        raise Untranslatable('It judges folders at every depth. "cycles" can go by folders of one depth.')
    rule.why = entry.get("comment", "")
    _check_groups(options, source, to)
    if source.get("orphan"):
        draft_orphans(rule, options, source)
    elif to.get("circular"):
        _draft_cycles(rule, options, source, to)
    elif to.get("reachable") is False:
        draft_unreachable(rule, options, source, to)
    elif _is_about_undeclared(to):
        rule.add("undeclaredPackages", options.scope(source))
    else:
        _draft_forbid(rule, options, source, to)
    if options.hides_own_files and (to.get("circular") or to.get("reachable")):
        rule.notes.append("Cycles and chains here also pass through the files that the options leave out.")


def _draft_forbid(rule: DraftedRule, options: Options, source: Document, to: Document) -> None:
    is_transitive = "reachable" in to
    if is_transitive:
        to = shaped({key: value for key, value in to.items() if key != "reachable"}, path=TEXTS, pathNot=TEXTS)
    for fields in Targets(rule, options, to).rules():
        sources = options.sources(rule, source)
        if is_transitive:
            fields = {"loads": ["eager", "lazy", "never"]} | fields | {"transitive": True}
        elif sources and "declaredIn" not in fields and "**" not in fields["to"]:
            fields = fields | {"specifier": fields.get("specifier", AS_WRITTEN["specifier"])}
        rule.forbid({"from": sources} | fields)
    if not rule.rules and not rule.left_out:
        raise Untranslatable('No import can match it, with its paths and with options such as "exclude".')


def _draft_cycles(rule: DraftedRule, options: Options, source: Document, to: Document) -> None:
    shaped(to, circular=bool, viaOnly=dict, dependencyTypesNot=list, path=TEXTS, pathNot=TEXTS)
    via = shaped(to.get("viaOnly", {}), dependencyTypesNot=list, path=TEXTS, pathNot=TEXTS)
    scope = options.scope(source)
    everywhere = options.scope({})
    if options.scope(to) not in (scope, everywhere) or options.scope(via) != everywhere:
        raise Untranslatable('"cycles" chooses a cycle by one of its importers, not by a target or by all its files.')
    on_the_way, reported = (set(texts(side.get("dependencyTypesNot"))) for side in (via, to))
    for kind in sorted(on_the_way | reported):
        if kind not in ("type-only", "type-import", "dynamic-import"):
            raise Untranslatable(f'"cycles" cannot spare the dependency type "{kind}".')
        if kind == "type-import" and "type-only" not in on_the_way | reported:
            raise Untranslatable('"cycles" cannot tell the dependency type "type-import" from "type-only".')
    followed: Document = {"loads": [way for way in options.loads if way != LAZY or "dynamic-import" not in on_the_way]}
    if LAZY in followed["loads"] and "dynamic-import" in reported:
        followed["loads"].remove(LAZY)
        rule.leave_out("for cycles through import()", '"cycles" reports each import() that it follows.')
    if LAZY not in followed["loads"]:
        rule.notes.append("A require() inside a function counts as dynamic, like import().")
    if options.sees_types and "type-only" in on_the_way | reported:
        followed["typeOnly"] = False if "type-only" in on_the_way else "follow"
    rule.add("cycles", scope if followed == {"loads": [EAGER]} else scope | followed)
    if scope != everywhere:
        rule.notes.append('"cycles" reports every import of a cycle, even if only one of its files is among its paths.')


def _is_about_undeclared(to: Document) -> bool:
    return list(to) == ["dependencyTypes"] and set(texts(to["dependencyTypes"])) - {"npm-unknown"} == {"npm-no-pkg"}


def _check_groups(options: Options, source: Document, to: Document) -> None:
    """dependency-cruiser numbers only the groups that took part in a match."""
    highest = max(map(int, re.findall(r"\$(\d)", json.dumps(to))), default=0)
    for regex in patterns(source.get("path")) if highest else ():
        for path in options.file.files():
            if (groups := search(regex, path)) and len(list(takewhile(bool, groups[1:]))) < highest:
                raise Untranslatable(f"For {path}, {regex} lacks a group that the rule uses.")
