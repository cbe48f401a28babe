"""`allowed`: an import that none of its rules takes is a violation."""

import json
from collections import defaultdict
from itertools import combinations
from typing import Any

from code_kit.rules.importing.dependency_cruiser.options import Options, patterns
from code_kit.rules.importing.dependency_cruiser.targets import Targets
from code_kit.rules.importing.shapes import TEXTS, shaped
from code_kit.rules.importing.translation import DraftedRule, Untranslatable
from code_kit.rules.importing.wildcards import as_globs, may_overlap


def draft_allowed(rule: DraftedRule, options: Options, entries: list[Any]) -> None:
    """One rule for each `from`, and one for all other files."""
    everything = Targets(rule, options, {}).rules()
    if len(everything) != 1:
        raise Untranslatable("The options leave out some builtins and not others.")
    allowed_from: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        shaped(entry, comment=str, name=str, to=dict, **{"from": dict})
        paths = patterns(shaped(entry.get("from", {}), path=TEXTS).get("path"))
        for fields in Targets(rule, options, entry.get("to", {})).rules():
            taken = [selector for selector in fields["to"] if selector not in _removals(everything[0]["to"])]
            if fields | {"to": []} != everything[0] | {"to": []} or _removals(taken):
                raise Untranslatable(f'"allow" takes no condition or exception, as in {json.dumps(entry["to"])}.')
            for regex in paths or [""]:
                allowed_from[regex] += taken
    for_all = allowed_from.pop("", [])
    for one, other in combinations(allowed_from, 2):
        if may_overlap(as_globs(one) or [""], as_globs(other) or [""]):
            raise Untranslatable(f"A file may match both {one} and {other}, and what rules allow does not add up here.")
    for regex, allowed in allowed_from.items():
        rule.forbid({"from": options.sources(rule, {"path": regex})} | everything[0] | {"allow": allowed + for_all})
    rule.forbid({"from": options.sources(rule, {"pathNot": list(allowed_from)})} | everything[0] | {"allow": for_all})


def _removals(selectors: list[str]) -> list[str]:
    return [selector for selector in selectors if selector.startswith("!")]
