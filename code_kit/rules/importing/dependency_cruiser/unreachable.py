"""Drafts the rules about whole files: those that nothing leads to, and orphans."""

from code_kit.index.queries.followed import EVERY_WAY
from code_kit.rules.importing.dependency_cruiser.options import Options, patterns, with_captures
from code_kit.rules.importing.shapes import TEXTS, shaped, texts
from code_kit.rules.importing.translation import DraftedRule
from code_kit.rules.rule import Document


def draft_unreachable(rule: DraftedRule, options: Options, source: Document, to: Document) -> None:
    shaped(to, reachable=bool, path=TEXTS, pathNot=TEXTS)
    wanted = {key: list(map(with_captures, patterns(to.get(key)))) for key in ("path", "pathNot")}
    _draft(rule, options, {"entries": options.sources(rule, source) or ["**"], "paths": options.sources(rule, wanted)})
    rule.notes.append("An entry counts as reached here, also where no other entry leads to it.")


def draft_orphans(rule: DraftedRule, options: Options, source: Document) -> None:
    """dependency-cruiser does not look at the `to` of such a rule."""
    _draft(rule, options, {"orphans": True, "paths": options.sources(rule, source)})
    if options.included or any("node_modules" in regex for regex in options.excluded):
        rule.notes.append("A file that imports a package is no orphan here, even if the options leave that out.")
    if options.not_followed:
        rule.notes.append('A file that imports only what "doNotFollow" names may be an orphan here.')


def _draft(rule: DraftedRule, options: Options, fields: Document) -> None:
    followed = {
        "implicitEntries": False,
        "extensions": texts(options.document.get("extraExtensionsToScan")),
        "through": options.removals(rule, options.not_followed),
        "loads": [] if tuple(options.loads) == EVERY_WAY else options.loads,
    }
    rule.add("unreachable", {"name": rule.name} | fields | followed)
