"""Turns a rule's `to` into the `to` and the conditions of `forbid`.

dependency-cruiser gives each import a list of dependency types, for its target and for its form. The rule is tried on
each sort of target in each form, and the sorts that get the same conditions share a rule.
"""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from code_kit.rules.importing.dependency_cruiser import packages
from code_kit.rules.importing.dependency_cruiser.options import Options, patterns, with_captures
from code_kit.rules.importing.shapes import TEXTS, shaped, texts
from code_kit.rules.importing.translation import DraftedRule, Untranslatable
from code_kit.rules.importing.wildcards import as_globs
from code_kit.rules.kinds.forbid.rule import SEVERAL, UNLISTED
from code_kit.rules.rule import Document

_RELATIVE = r"regex:^\.\.?(/|$)"
_FILES = {
    _RELATIVE: {"local"},
    "#**": {"local", "aliased", "aliased-subpath-import"},
    "": {"local", "aliased"},
}
"""The types of an import of a file, by its specifier. The last is any other."""
_KNOWN = {"core", "npm-no-pkg", "dynamic-import", "type-only", "pre-compilation-only", *packages.FIELDS, *_FILES["#**"]}
_PART_OF = {
    "type-only": "type-import|triple-slash-type-reference|jsdoc.*",
    "npm": "npm-bundled",
    "npm-no-pkg": "npm-unknown",
    "aliased": "aliased-.*",
    "local": "localmodule|undetermined",
}
"""Types that cannot be told apart here, which does no harm where a rule lists the wider one too."""
_TWICE = "moreThanOneDependencyType"
_FLAGS = ("dynamic", "preCompilationOnly", "couldNotResolve", "exoticallyRequired", _TWICE)
_NEVER_SEEN = {"unknown", "exotic-require", "amd-exotic-require"}


class Form(NamedTuple):
    loads: str
    types: tuple[str, ...] = ()


_STATIC, _DYNAMIC = Form("eager"), Form("lazy", ("dynamic-import",))
_DROPPED, _TYPE = Form("never", ("pre-compilation-only",)), Form("never", ("pre-compilation-only", "type-only"))


class Targets:
    def __init__(self, rule: DraftedRule, options: Options, to: Document) -> None:
        """Raises Untranslatable, as do its methods."""
        flags = dict.fromkeys(_FLAGS, bool)
        self._to = shaped(to, path=TEXTS, pathNot=TEXTS, dependencyTypes=list, dependencyTypesNot=list, **flags)
        self._rule, self._options = rule, options
        self._paths, self._paths_not = (list(map(with_captures, patterns(to.get(key)))) for key in ("path", "pathNot"))
        self._types = _known_types(texts(to.get("dependencyTypes")), set())
        self._types_not = _known_types(texts(to.get("dependencyTypesNot")), _NEVER_SEEN)
        if _TWICE in to and (not to[_TWICE] or "dependencyTypes" in to):
            raise Untranslatable(f'"declaredIn" can only ask for all the packages with "{_TWICE}".')
        asks_compiler = "preCompilationOnly" in to or "pre-compilation-only" in self._types | self._types_not
        if asks_compiler and options.document.get("tsPreCompilationDeps") != "specify":
            raise Untranslatable('It needs the option "tsPreCompilationDeps": "specify" to work as it reads.')

    def rules(self) -> list[Document]:
        """Each has `to`, and the conditions that it needs."""
        merged: dict[str, Document] = {}
        others = () if _TWICE in self._to else (*self._files(), *self._builtins())
        for fields, forms in (*others, *self._packages()):
            for conditions in self._conditions(forms) if fields["to"] else ():
                rule: Document = {"to": []} | {key: value for key, value in fields.items() if key != "to"} | conditions
                merged.setdefault(json.dumps(rule), rule)["to"] += fields["to"]
        return list(merged.values())

    def _forms(self, types: set[str]) -> tuple[Form, ...]:
        """Those in which the rule takes an import of a target with these types."""

        def is_taken(form: Form) -> bool:
            own, is_dynamic = types.union(form.types), form is _DYNAMIC
            return (
                ("dependencyTypes" not in self._to or bool(own & self._types))
                and not own & self._types_not
                and self._to.get("dynamic", is_dynamic) == is_dynamic != self._options.excluded_dynamic
                and self._to.get("preCompilationOnly") in (None, form.loads == "never")
            )

        unloaded = (_DROPPED, _TYPE) if self._options.sees_types else ()
        return tuple(filter(is_taken, (_STATIC, _DYNAMIC, *unloaded)))

    def _conditions(self, forms: tuple[Form, ...]) -> Iterator[Document]:
        if (_STATIC in forms) != (_DYNAMIC in forms):
            self._rule.notes.append("A require() inside a function counts as dynamic, like import().")
        if _TYPE in forms and _DROPPED not in forms:
            yield {"typeOnly": True}
            forms = tuple(form for form in forms if form is not _TYPE)
        if forms:
            loads = list(dict.fromkeys(form.loads for form in forms))
            conditions: Document = {"loads": loads} if len(loads) < 3 else {}
            if _DROPPED in forms and _TYPE not in forms:
                conditions["typeOnly"] = False
            yield conditions

    def _files(self) -> Iterator[tuple[Document, tuple[Form, ...]]]:
        options = self._options
        paths = [regex for regex in self._paths if not set(as_globs(regex) or [""]) <= set(packages.BUILTINS)]
        taken = options.selectors(paths) if self._paths else ["**"]
        forms_of = {specifier: self._forms(types) for specifier, types in _FILES.items()}
        for forms in dict.fromkeys(filter(None, forms_of.values())) if taken else ():
            if forms_of[""] == forms:
                specifiers = ["!" + specifier for specifier in _FILES if forms_of[specifier] != forms]
            else:
                specifiers = [specifier for specifier in _FILES if forms_of[specifier] == forms]
            fields = {"to": taken + options.removals(self._rule, self._paths_not)}
            yield (fields | {"specifier": specifiers} if specifiers else fields), forms

    def _builtins(self) -> Iterator[tuple[Document, tuple[Form, ...]]]:
        if forms := self._forms({"core"}):
            yield packages.builtins_taken(self._options, self._paths, self._paths_not), forms

    def _packages(self) -> Iterator[tuple[Document, tuple[Form, ...]]]:
        forms_of = {kind: self._forms({kind}) for kind in (*packages.FIELDS, "npm-no-pkg")}
        if not any(forms_of.values()):
            return
        for regex in self._paths:
            packages.check_names_something(self._options, regex)
            packages.tell_of_packages_missed(self._rule, self._options, regex)
        if not (taken := packages.packages_taken(self._rule, self._options, self._paths, self._paths_not)):
            return
        if len(set(forms_of.values())) == 1 and _TWICE not in self._to:
            yield {"to": taken}, forms_of["npm"]
            return
        if self._options.document.get("combinedDependencies"):
            raise Untranslatable('The option "combinedDependencies" counts every package.json, not just the nearest.')
        for forms in dict.fromkeys(filter(None, forms_of.values())):
            yield (
                {"to": taken, "declaredIn": self._declared_in({it for it in forms_of if forms_of[it] == forms})},
                forms,
            )

    def _declared_in(self, kinds: set[str]) -> list[str]:
        """A package has a dependency type for each field that lists it."""
        named = [key for kind, key in packages.FIELDS.items() if kind in kinds]
        spared = [f"!{key}" for kind, key in packages.FIELDS.items() if kind in self._types_not]
        if _TWICE in self._to:
            return [SEVERAL, *spared]
        if len(kinds) + len(spared) > len(packages.FIELDS) and spared:
            return spared
        if named and len(named) + len(spared) < len(packages.FIELDS):
            named += [SEVERAL, *spared]
        return [*named, UNLISTED] if "npm-no-pkg" in kinds else named


def _known_types(types: list[str], harmless: set[str]) -> set[str]:
    for kind in types:
        is_covered = any(wider in types and re.fullmatch(parts, kind) for wider, parts in _PART_OF.items())
        if kind not in _KNOWN | harmless and not is_covered:
            raise Untranslatable(f'No condition here tells the dependency type "{kind}" from the others.')
    return set(types)
