"""The rules of eslint-plugin-boundaries.

For each type of importer, each policy that refuses becomes a rule, which allows what the later policies match.
"""

import re
from collections.abc import Iterator
from itertools import product

from code_kit.index.queries.captures import capture_names
from code_kit.rules.importing.eslint.element_patterns import FILE, FOLDER, PATH
from code_kit.rules.importing.eslint.elements import Elements
from code_kit.rules.importing.eslint.policies import INNER_PATH, Match, Policy, read_policies
from code_kit.rules.importing.eslint.policy_targets import Target, element_targets, package_targets, refused
from code_kit.rules.importing.eslint.setting import Setting
from code_kit.rules.importing.shapes import texts
from code_kit.rules.importing.translation import AS_WRITTEN, DraftedRule, Untranslatable
from code_kit.rules.importing.wildcards import name_globs, name_matches
from code_kit.rules.rule import Document

_MAIN_KEYS = {"element-types": "from", "dependencies": "from", "external": "from", "entry-point": "target"}
_REASONS = {
    "no-unknown-files": 'No rule demands a tag of every file. "boundaries/no-unknown" refuses imports of the others.',
    "no-private": "No selector says how two elements are nested in each other.",
}
_ANY_OTHER = ""


def translate(setting: Setting) -> None:
    name = setting.name.partition("/")[2]
    with setting.rule() as rule:
        if name not in _MAIN_KEYS and not re.fullmatch("no-(unknown|ignored)(-dependencies)?", name):
            raise Untranslatable(_REASONS.get(name, "This rule of the plugin is not known here."))
        elements = _elements(setting)
        rule.tags = elements.tags()
        conditions = _conditions(rule, elements)
        if name in _MAIN_KEYS:
            policies = read_policies(setting.first_option, _MAIN_KEYS[name])
            for kind in elements.types:
                _Importers(elements, kind, is_external=name == "external").draft(rule, policies, conditions)
        elif setting.first_option:
            raise Untranslatable("Its options are not known here.")
        elif name.startswith("no-unknown"):
            allowed = [elements.all, *elements.ignored]
            rule.forbid({"from": elements.all, "to": elements.everything, "allow": allowed} | conditions)
        elif elements.ignored:
            rule.forbid({"from": elements.all, "to": elements.ignored} | AS_WRITTEN | conditions)


def _elements(setting: Setting) -> Elements:
    """All the plugin's rules share the tags, so those hold the values that any of the rules asks about."""
    elements = Elements(setting.file)
    for kind in elements.types:
        elements.use(kind, PATH)
    for other in setting.of_same_plugin():
        name = other.name.partition("/")[2]
        try:
            policies = read_policies(other.first_option, _MAIN_KEYS[name]) if name in _MAIN_KEYS else []
            for policy, kind in product(policies, elements.types):
                for value in _values_asked(policy, kind, is_external=name == "external"):
                    elements.use(kind, value)
        except Untranslatable:
            continue  # It is listed when its own turn comes.
    return elements


def _values_asked(policy: Policy, kind: str, *, is_external: bool) -> Iterator[str]:
    for match in policy.sources if is_external else policy.sources + policy.targets:
        for name in match.values if match.takes(kind) else ():
            yield from (FOLDER, FILE) if name == INNER_PATH else (name,)
    if any(match.takes(kind) for match in policy.sources):
        yield from capture_names(str([match.values for match in policy.targets]))


def _conditions(rule: DraftedRule, elements: Elements) -> Document:
    if elements.settings.get("additional-dependency-nodes"):
        rule.leave_out("for additional-dependency-nodes", "What counts as an import is fixed.")
    if "dependency-nodes" not in elements.settings:
        rule.notes.append("Before version 6, eslint-plugin-boundaries passes over export, require() and import().")
        return {}
    nodes = texts(elements.settings["dependency-nodes"])
    if "import" not in nodes:
        raise Untranslatable('"boundaries/dependency-nodes" spares import statements, and no rule here can.')
    if spared := [node for node in ("export", "require") if node not in nodes]:
        rule.notes.append(f'"boundaries/dependency-nodes" spares {" and ".join(spared)}. The draft does not.')
    return {} if "dynamic-import" in nodes else {"loads": ["eager", "never"]}


class _Importers:
    """The files of one type of element."""

    def __init__(self, elements: Elements, kind: str, *, is_external: bool) -> None:
        self._elements, self._kind, self._is_external = elements, kind, is_external

    def draft(self, rule: DraftedRule, policies: list[Policy], conditions: Document) -> None:
        for values, removed in self._groups(policies):
            own = [policy for policy in policies if any(self._takes(match, values) for match in policy.sources)]
            known = {name: values.get(name) or f"<{name}>" for name in self._elements.values[self._kind]}
            of_values, of_types = (
                list(self._refusals([policy for policy in own if policy.holds_for(kind)], known))
                for kind in ("value", "type")
            )
            for refusal in of_values + [refusal for refusal in of_types if refusal not in of_values]:
                fields, message = refusal
                used = {name: glob for name, glob in known.items() if values.get(name) or glob in str(fields)}
                fields = {"from": [self._elements.selector(self._kind, used), *removed]} | fields | conditions
                if (refusal in of_values) != (refusal in of_types):
                    fields["typeOnly"] = refusal in of_types
                rule.forbid(fields, f"{rule.name}:{self._kind}", self._why(message))

    def _why(self, message: str) -> str:
        """Of the values in a message's templates, only the importer's type is the same for a whole rule."""
        own_type = r"\$\{(file|from)\.type\}|\{\{ *from\.(element\.)?type *\}\}"
        return re.sub(r"\$\{[^{}]*\}|\{\{[^{}]*\}\}", "...", re.sub(own_type, lambda _: self._kind, message))

    def _groups(self, policies: list[Policy]) -> Iterator[tuple[dict[str, str], list[str]]]:
        """Splits them by the captured values that policies name. Gives a group's values, and what it leaves out."""
        named: dict[str, dict[str, None]] = {}
        for match in (match for policy in policies for match in policy.sources if match.takes(self._kind)):
            for name, patterns in match.values.items():
                globs = [glob for one in patterns if one != "*" for glob in name_globs(one.removeprefix("!"))]
                if name == INNER_PATH or re.search("[*?<]", "".join(globs)):
                    raise Untranslatable(f"It chooses importers by {patterns[0]}, which is no list of plain names.")
                if self._elements.has(self._kind, name):
                    named.setdefault(name, {}).update(dict.fromkeys(globs))
        for choice in product(*([*options, _ANY_OTHER] for options in named.values())):
            values = dict(zip(named, choice, strict=True))
            others = [{name: value} for name in named if values[name] == _ANY_OTHER for value in named[name]]
            yield values, ["!" + self._elements.selector(self._kind, other) for other in others]

    def _takes(self, match: Match, values: dict[str, str]) -> bool:
        return match.takes(self._kind) and all(
            name in values and any(name_matches(pattern, values[name] or "\0") for pattern in patterns)
            for name, patterns in match.values.items()
        )

    def _refusals(self, policies: list[Policy], known: dict[str, str]) -> Iterator[tuple[Document, str]]:
        own = []
        if PATH in known and not self._is_external:
            own = [self._elements.selector(self._kind, {PATH: known[PATH]})]
        for position, policy in enumerate(policies):
            if not policy.allows:
                later = [target for other in policies[position + 1 :] for target in self._targets(other, known)]
                for fields in refused(self._targets(policy, known), later, own):
                    yield fields, policy.message

    def _targets(self, policy: Policy, known: dict[str, str]) -> list[Target]:
        if self._is_external:
            return [target for match in policy.targets for target in package_targets(match, policy.allows)]
        return [one for match in policy.targets for one in element_targets(self._elements, match, policy.allows, known)]
