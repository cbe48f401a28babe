"""Reads the `rules` of eslint-plugin-boundaries, in the selector syntax of any version from 4 to 7, into one form."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from code_kit.rules.importing.shapes import TEXTS, as_list, shaped, texts
from code_kit.rules.importing.translation import Untranslatable
from code_kit.rules.importing.wildcards import name_matches
from code_kit.rules.rule import Document

INNER_PATH = "/"
"""Among the values of a `Match`, the file's path in its element."""
_TEMPLATE = r"\$\{(?:from\.)?(\w+)\}|\{\{ *from\.(?:element\.)?captured\.(\w+) *\}\}"


class Match(NamedTuple):
    """Elements or packages, by micromatch patterns. In a value, `<name>` is a capture of the importer."""

    names: list[str]
    values: dict[str, list[str]]

    def takes(self, name: str) -> bool:
        return any(name_matches(pattern, name) for pattern in self.names)


ANY = Match(["**"], {})


class Policy(NamedTuple):
    """Of those that match an import, the last decides."""

    allows: bool
    sources: list[Match]
    targets: list[Match]
    kinds: list[str]
    message: str

    def holds_for(self, kind: str) -> bool:
        return not self.kinds or any(name_matches(pattern, kind) for pattern in self.kinds)


def read_policies(options: Any, main_key: str) -> list[Policy]:
    """The default comes first. `main_key` is `from`, or `target` for entry points. Raises Untranslatable."""
    flags = ("checkAllOrigins", "checkUnknownLocals", "checkInternals")
    shaped(options, default=str, message=str, rules=list, policies=list, **dict.fromkeys(flags, bool))
    if not options:
        raise Untranslatable("It has no options, and what it does then depends on the plugin's version.")
    for flag in flags:
        if options.get(flag):
            raise Untranslatable(f'Nothing here does what "{flag}" does.')
    message = options.get("message", "")
    policies = [Policy(options.get("default") == "allow", [ANY], [ANY], [], message)]
    for rule in options.get("policies", options.get("rules", ())):
        sides = dict.fromkeys((main_key, "to", "dependency", "allow", "disallow"), object)
        shaped(rule, importKind=TEXTS, message=str, **sides)
        for effect in ("allow", "disallow"):  # Within one rule, "disallow" wins.
            for sources, targets, kinds in _entries(rule, rule.get(effect), main_key):
                policy = Policy(effect == "allow", sources, targets, kinds, rule.get("message", message))
                if policies[-1]._replace(targets=targets) == policy and policies[1:]:
                    policy = policy._replace(targets=policies.pop().targets + targets)
                policies.append(policy)
    return policies


def _entries(rule: Document, entries: Any, main_key: str) -> Iterator[tuple[list[Match], list[Match], list[str]]]:
    for entry in _selectors(entries):
        if main_key == "target":
            inner = {INNER_PATH: list(map(_plain, texts(entry)))}
            targets = [match._replace(values=match.values | inner) for match in _matches(rule.get("target"))]
            yield [ANY], targets, texts(rule.get("importKind"))
            continue
        if not isinstance(entry, dict) or not entry.keys() & {"from", "to", "dependency"}:
            entry = {"from" if "to" in rule and "from" not in rule else "to": [entry]}
        shaped(entry, **dict.fromkeys(("from", "to", "dependency"), object))
        for side in ("from", "to"):
            if side in rule and side in entry:
                raise Untranslatable(f'One of its rules has "{side}" both outside and inside "allow" or "disallow".')
        both = rule | entry
        dependency = shaped(rule.get("dependency", {}), kind=TEXTS) | shaped(entry.get("dependency", {}), kind=TEXTS)
        sources, targets = (_matches(both[side]) if side in both else [ANY] for side in ("from", "to"))
        yield sources, targets, texts(dependency.get("kind", rule.get("importKind")))


def _selectors(value: Any) -> list[Any]:
    is_one_pair = isinstance(value, list) and [type(item) for item in value] == [str, dict]
    return [value] if is_one_pair and not value[1].keys() & {"type", "element", "from", "to"} else as_list(value)


def _matches(value: Any) -> list[Match]:
    found = []
    for selector in _selectors(value):
        if isinstance(selector, str):
            selector = {"type": selector}
        elif isinstance(selector, list):
            selector = dict(zip(("type", "captured"), selector, strict=False))
        if isinstance(selector, dict) and list(selector) == ["element"]:
            found += _matches(selector["element"])
            continue
        shaped(selector, type=TEXTS, captured=dict | list, internalPath=TEXTS, fileInternalPath=TEXTS)
        inner = [{INNER_PATH: selector[key]} for key in ("internalPath", "fileInternalPath") if key in selector]
        for captured, path in product(as_list(selector.get("captured", {})), inner or [{}]):
            values = captured if isinstance(captured, dict) else shaped(captured)
            patterns = {name: list(map(_with_captures, texts(value))) for name, value in (values | path).items()}
            found.append(Match(list(map(_plain, texts(selector.get("type", "**")))), patterns))
    return found


def _with_captures(pattern: str) -> str:
    return _plain(re.sub(_TEMPLATE, lambda found: f"<{found[1] or found[2]}>", pattern))


def _plain(pattern: str) -> str:
    if re.search(r"\$\{|\{\{", pattern):
        raise Untranslatable(f"{pattern} is a template for something else than a capture of the importer.")
    return pattern
