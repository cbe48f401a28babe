"""The `options` that decide which files and imports dependency-cruiser looks at."""

import re
from functools import cached_property
from typing import Any

from code_kit.analyzer.loads import EAGER, LAZY, NEVER
from code_kit.index.graph import where
from code_kit.rules.importing.reading import ToolFile
from code_kit.rules.importing.shapes import TEXTS, shaped, texts
from code_kit.rules.importing.translation import DraftedRule, Untranslatable, negated
from code_kit.rules.importing.wildcards import alternatives, as_globs, escaped, regex_tokens
from code_kit.rules.rule import Document

# These change how imports are found, resolved or shown. What a rule asks of them stays the same.
_HARMLESS = (
    "babelConfig builtInModules cache combinedDependencies detectJSDocImports detectProcessBuiltinModuleCalls "
    "enhancedResolveOptions exoticRequireStrings experimentalStats externalModuleResolutionStrategy "
    "forceDeriveDependents highlight knownViolations metrics parser prefix progress "
    "reporterOptions skipAnalysisNotInRules suffix tsConfig webpackConfig"
)
_READ = ("doNotFollow", "exclude", "extraExtensionsToScan", "includeOnly", "moduleSystems", "tsPreCompilationDeps")


class Options:
    def __init__(self, file: ToolFile, options: Document) -> None:
        """Raises Untranslatable for an option that changes the meaning of every rule."""
        for key, value in options.items():
            if value and key not in _READ and key not in _HARMLESS.split():
                raise Untranslatable(f'The option "{key}" changes what it applies to, and nothing here does the same.')
        if not {"es6", "cjs"} <= set(texts(options.get("moduleSystems", ["es6", "cjs"]))):
            raise Untranslatable('The option "moduleSystems" spares import or require(), and a rule here judges both.')
        self.file = file
        self.document = options
        self.manifests = file.manifests()
        excluded = _filter(options.get("exclude"), dynamic=bool)
        not_followed = _filter(options.get("doNotFollow"), dependencyTypes=list)
        if any(kind.startswith(("local", "aliased")) for kind in texts(not_followed.get("dependencyTypes"))):
            raise Untranslatable('The option "doNotFollow" spares files by how they are imported.')
        self.excluded = patterns(excluded.get("path"))
        self.excluded_dynamic: bool | None = excluded.get("dynamic")
        self.included = patterns(_filter(options.get("includeOnly")).get("path"))
        self.not_followed = list(filter(_may_name_own_files, patterns(not_followed.get("path"))))
        uses_tsc = options.get("parser") in ("tsc", "swc") or options.get("detectJSDocImports")
        self.sees_types = bool(options.get("tsPreCompilationDeps") or uses_tsc)

    def sources(self, rule: DraftedRule, side: Document) -> list[str]:
        """The selectors for a rule's `from`."""
        taken = self.selectors(_importer_paths(side))
        if not taken and self.file.folder:
            taken = [self.file.folder + "/**"]
        return taken + self.removals(rule, patterns(side.get("pathNot")) + self.not_followed)

    def removals(self, rule: DraftedRule, regexes: list[str]) -> list[str]:
        """Selectors that remove some files, and those that the options leave out."""
        unseen = {"excluded": self.selectors(self.excluded), "not-included": negated(self.selectors(self.included))}
        tags = {self.file.tag(name): selectors for name, selectors in unseen.items() if selectors}
        rule.tags |= tags
        return negated([*self.selectors(regexes), *(f"tag:{tag}" for tag in tags)])

    @property
    def loads(self) -> list[str]:
        """Those of the imports that dependency-cruiser sees."""
        is_seen = {EAGER: True, LAZY: not self.excluded_dynamic, NEVER: self.sees_types}
        return list(filter(is_seen.get, is_seen))

    @property
    def hides_own_files(self) -> bool:
        return bool(self.included or self.selectors(self.excluded + self.not_followed))

    @cached_property
    def top_level_names(self) -> set[str]:
        return {path.partition("/")[0] for path in self.file.files()}

    @cached_property
    def package_names(self) -> list[str]:
        """The outside packages that are imported today."""
        imports = self.file.graph.imports(where.ALL, where.OF_A_PACKAGE)
        return sorted({found.package or "" for found in imports if found.state == "package"})

    def selectors(self, regexes: list[str]) -> list[str]:
        return [f"regex:{self._from_root(regex)}" for regex in regexes if _may_name_own_files(regex)]

    def scope(self, side: Document) -> Document:
        """`paths` and `exclude`, for a kind of rule that takes only globs."""
        paths = _importer_paths(side)
        if paths and self.included:
            wanted, included = self.globs(paths), self.globs(self.included)
            prefixes = tuple(glob[:-2] for glob in included if glob.endswith("**"))
            if not all(glob.startswith(prefixes) for glob in wanted):
                raise Untranslatable('Its path and the option "includeOnly" overlap in a way that no glob can say.')
        excluded = patterns(side.get("pathNot")) + self.excluded + self.not_followed
        everything = [self.file.folder + "/**"] if self.file.folder else []
        return {"paths": self.globs(paths or self.included) or everything, "exclude": self.globs(excluded)}

    def globs(self, regexes: list[str]) -> list[str]:
        found = []
        for regex in filter(_may_name_own_files, regexes):
            if (globs := as_globs(regex)) is None:
                raise Untranslatable(f"This kind of rule takes globs here, and no glob says the same as {regex}.")
            found += [f"{self.file.folder}/{glob}".lstrip("/") for glob in globs]
        return found

    def _from_root(self, regex: str) -> str:
        if not self.file.folder:
            return regex
        start, tokens = f"^{escaped(self.file.folder)}/", regex_tokens(regex)
        if regex.startswith("^") and tokens.count("^") == 1:
            return start + regex[1:]
        return start + ".*?" + "".join(f"(?<={start})" if token == "^" else token for token in tokens)


def with_captures(regex: str) -> str:
    """`$1` is written `<1>` here."""
    return re.sub(r"(?<!\\)\$(\d)", r"<\1>", regex)


def patterns(value: Any) -> list[str]:
    """The alternatives in a field that holds one regular expression or a list of them."""
    return [choice for regex in texts(value) if regex for choice in alternatives(regex)]


def _importer_paths(side: Document) -> list[str]:
    """Raises Untranslatable if none is left, since no path at all would mean every file."""
    paths = patterns(side.get("path"))
    if paths and not any(map(_may_name_own_files, paths)):
        raise Untranslatable("It judges the imports of installed packages, and code-kit needs no node_modules.")
    return paths


def _filter(value: Any, **kinds: type) -> Document:
    return shaped(value, path=TEXTS, **kinds) if isinstance(value, dict) else {"path": value or None}


def _may_name_own_files(regex: str) -> bool:
    return not all("node_modules" in glob for glob in as_globs(regex) or [""])
