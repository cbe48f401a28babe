"""`@nx/enforce-module-boundaries`: `depConstraints`, and the checks that the rule makes besides."""

import re
from typing import Any

from code_kit.documents import field, strings
from code_kit.index.queries.followed import EVERY_WAY
from code_kit.rules.importing.eslint.nx_projects import layout_folders, nx_projects, project_tags
from code_kit.rules.importing.eslint.setting import Setting
from code_kit.rules.importing.shapes import shaped, texts
from code_kit.rules.importing.translation import DraftedRule, Untranslatable
from code_kit.rules.importing.wildcards import escaped, matches
from code_kit.rules.rule import Document

_ANY_PROJECT, _OWN_PROJECT = "tag:project:*", "tag:project:<folder>"
_RELATIVE = r"regex:^\.\.?/"
_ANYTHING_GOES = {"sourceTag": "*", "onlyDependOnLibsWithTags": ["*"]}
_LISTS = ("onlyDependOnLibsWithTags", "notDependOnLibsWithTags", "bannedExternalImports", "allowedExternalImports")
_ALWAYS_LEFT_OUT = {
    "lazy-loaded-libraries": "No rule depends on how other files import a project.",
    "relative-imports-outside-projects": "A file in no project may be imported here, however it is named.",
}
_OPTIONS_LEFT_OUT = {
    "enforceBuildableLibDependency": "It needs the targets that Nx's plugins work out.",
    "banTransitiveDependencies": '"undeclaredPackages" comes nearest, but reads only the nearest package.json.',
    "checkNestedExternalImports": 'It follows whole projects. "transitive" comes nearest, and follows files.',
}
_OTHER_OPTIONS = ("allow", "buildTargets", "checkDynamicDependenciesExceptions", "ignoredCircularDependencies")


def translate(setting: Setting) -> None:
    try:
        flags = dict.fromkeys([*_OPTIONS_LEFT_OUT, "allowCircularSelfDependency"], bool)
        options = shaped(setting.first_option, depConstraints=list, **dict.fromkeys(_OTHER_OPTIONS, list), **flags)
        workspace = _Workspace(setting, options)
    except Untranslatable as error:
        setting.translation.leave_out(setting.name, str(error))
        return
    for constraint in options.get("depConstraints", ()):
        if constraint != _ANYTHING_GOES:
            with setting.rule("+".join(_source_tags(constraint))) as rule:
                workspace.draft_constraint(rule, constraint)
    workspace.draft_other_checks()
    left_out = _ALWAYS_LEFT_OUT | {key: reason for key, reason in _OPTIONS_LEFT_OUT.items() if options.get(key)}
    if not options.get("allowCircularSelfDependency"):
        left_out["imports-of-own-project"] = "Nx spares secondary entry points, which are not known here."
    for part, reason in left_out.items():
        setting.translation.leave_out(setting.name_of(part), reason)


class _Workspace:
    def __init__(self, setting: Setting, options: Document) -> None:
        self._setting = setting
        self._constraints = options.get("depConstraints", [])
        self._projects = nx_projects(setting.file)
        if not self._projects:
            raise Untranslatable("No Nx project was found: no project.json, and no package of a workspace.")
        self._spared = [f"!regex:{_allow_regex(pattern)}" for pattern in texts(options.get("allow"))]
        self._tags = sorted({tag for project in self._projects for tag in project.tags})
        # A project that is added later has no tag of the draft's, but is likely to have one like today's.
        self._like_todays = [f"tag:{re.sub(':.*', ':*', tag)}" for tag in self._tags]

    def draft_constraint(self, rule: DraftedRule, constraint: Any) -> None:
        shaped(constraint, sourceTag=str, allSourceTags=list, **dict.fromkeys(_LISTS, list))
        tags = _source_tags(constraint)
        if not tags:
            raise Untranslatable('It lacks "sourceTag".')
        if (only := constraint.get("onlyDependOnLibsWithTags")) is not None and "*" not in texts(only):
            to = [_ANY_PROJECT, *self._like_todays] if only else self._like_todays
            fields = {"to": to, "allow": self._selectors(rule, only)}
            if to and set(tags) & set(only):  # Then the importer's own project is allowed already.
                self._forbid(rule, {"from": self._with_all(rule, tags)} | fields)
            elif to:
                self._forbid_outside_own(rule, tags, fields, rule.name)
        if banned := texts(constraint.get("notDependOnLibsWithTags")):
            self._forbid_outside_own(rule, tags, {"to": self._selectors(rule, banned)}, f"{rule.name}:not")
            rule.leave_out("through other projects", 'Nx follows whole projects, and "transitive" follows files.')
        packages = {"from": self._with_all(rule, tags), "to": "package:*"}
        if banned := texts(constraint.get("bannedExternalImports")):
            self._forbid(rule, packages | {"specifier": list(map(_specifier, banned))}, f"{rule.name}:banned")
        if (allowed := constraint.get("allowedExternalImports")) is not None:
            specifiers = ["!" + _specifier(pattern) for pattern in texts(allowed)]
            self._forbid(rule, packages | {"specifier": specifiers}, f"{rule.name}:packages")

    def draft_other_checks(self) -> None:
        others = {"from": _OWN_PROJECT, "to": _ANY_PROJECT, "allow": _OWN_PROJECT}
        with self._setting.rule("relative-imports") as rule:
            rule.why = "Another project is imported by its name, not by a relative path."
            self._forbid(rule, others | {"specifier": [_RELATIVE]})
        with self._setting.rule("absolute-imports") as rule:
            rule.why = "A project is imported by its name, not by its path from the root."
            folders = "|".join(map(escaped, layout_folders(self._setting.file)))
            if folders:
                self._forbid(rule, {"from": _ANY_PROJECT, "specifier": [f"regex:^/?(?:{folders})/"]})
        if apps := [f"tag:{project.tag}" for project in self._projects if not project.is_importable]:
            with self._setting.rule("apps") as rule:
                rule.why = "No project imports an app, or its end-to-end tests."
                self._forbid(rule, others | {"to": apps})
        with self._setting.rule("project-cycles") as rule:
            if self._setting.first_option.get("ignoredCircularDependencies"):
                raise Untranslatable(
                    'It has "ignoredCircularDependencies". Write "cycles" by project, and "exceptions".'
                )
            rule.why = "Projects do not depend on each other in a circle."
            rule.add("cycles", {"by": "project", "loads": list(EVERY_WAY)})
            rule.notes.append(
                "A cycle of projects is made of imports here. Nx also follows package.json and implicitDependencies, "
                'and does not report the imports that "allow" names.'
            )
        sources = [_source_tags(constraint) for constraint in self._constraints]
        if sources and ["*"] not in sources:
            with self._setting.rule("untagged") as rule:
                rule.why = "A project whose tags match no constraint imports no other project."
                matched = [selector for tags in sources for selector in self._matching_all(rule, tags)]
                self._forbid(rule, others | {"from": [_OWN_PROJECT, *("!" + selector for selector in matched)]})

    def _forbid(self, rule: DraftedRule, fields: Document, name: str = "") -> None:
        rule.tags = project_tags(self._projects) | rule.tags
        rule.notes.append('"tags" lists the projects of today. Add each new one, so that every rule knows its files.')
        rule.forbid(fields | {"specifier": fields.get("specifier", []) + self._spared}, name)

    def _forbid_outside_own(self, rule: DraftedRule, tags: list[str], fields: Document, name: str) -> None:
        sources = [_OWN_PROJECT, *self._lacking_any(rule, tags)]
        self._forbid(rule, {"from": sources} | fields | {"allow": [*fields.get("allow", ()), _OWN_PROJECT]}, name)
        if tags != ["*"]:
            # Of a project that "tags" does not list yet, only the relative imports are known to be its own.
            sources = [*self._with_all(rule, tags), "!" + _ANY_PROJECT]
            self._forbid(rule, {"from": sources} | fields | {"specifier": ["!" + _RELATIVE]}, f"{name}:new-projects")

    def _with_all(self, rule: DraftedRule, tags: list[str]) -> list[str]:
        return self._selectors(rule, tags[:1]) + self._lacking_any(rule, tags[1:])

    def _matching_all(self, rule: DraftedRule, tags: list[str]) -> list[str]:
        """Like `_with_all`, but with no `!` among them."""
        if len(tags) < 2:
            return self._selectors(rule, tags)
        selectors = self._with_all(rule, tags)
        rule.tags[name := _tag_name("with", "+".join(tags))] = selectors
        return [f"tag:{name}"]

    def _lacking_any(self, rule: DraftedRule, tags: list[str]) -> list[str]:
        """Selectors only add up or remove, so "has both" is written as "has one, and does not lack the other"."""
        names = {_tag_name("without", tag): tag for tag in tags if tag != "*"}
        rule.tags |= {name: ["!" + one for one in self._selectors(rule, [tag])] for name, tag in names.items()}
        return [f"!tag:{name}" for name in names]

    def _selectors(self, rule: DraftedRule, tags: list[str]) -> list[str]:
        selectors = []
        for tag in tags:
            if tag == "*":
                selectors += [_ANY_PROJECT, *self._like_todays]
            elif tag.startswith("npm:"):
                raise Untranslatable(f"The tag {tag} is one that Nx works out, and no file has it here.")
            elif re.fullmatch("/.*/|.*[*].*", tag) and not re.fullmatch(r"[\w-]+:[\w:-]*\*+", tag):
                # A wider glob would take the tags that the draft defines, too.
                regex = tag[1:-1] if tag.startswith("/") else _wildcard_regex(tag)
                if not (found := [f"tag:{known}" for known in self._tags if matches(regex, known)]):
                    raise Untranslatable(f"No project has a tag that matches {tag}.")
                rule.notes.append(f"{tag} was matched against the tags that the projects have today.")
                selectors += found
            else:
                selectors.append(f"tag:{tag}")
        return selectors


def _source_tags(constraint: Any) -> list[str]:
    return strings(field(constraint, "allSourceTags", list) or field(constraint, "sourceTag", str) or None)


def _tag_name(prefix: str, pattern: str) -> str:
    return f"{prefix}:{re.sub(r'[*?{}<>]', '_', pattern)}"


def _wildcard_regex(pattern: str) -> str:
    """To Nx, `*` is anything, and the rest is a regular expression."""
    return "^" + re.sub(r"\.\*|\*+", ".*", pattern) + "$"


def _specifier(pattern: str) -> str:
    return (
        re.sub(r"\.\*|\*+", "**", pattern)
        if re.fullmatch(r"[\w@/.*-]+", pattern)
        else f"regex:{_wildcard_regex(pattern)}"
    )


def _allow_regex(pattern: str) -> str:
    if pattern.endswith("/**"):
        return f"^{escaped(pattern[:-2])}"
    if pattern.endswith("/*"):
        return f"^{escaped(pattern[:-1])}[^/]*$"
    if "/**/" in pattern:
        start, end = map(escaped, pattern.split("/**/")[:2])
        return f"^(?={start}).*{end}$"
    return pattern
