"""The elements of eslint-plugin-boundaries, as tags.

A tag is `element:TYPE`, followed by each value of a file that a rule asks about: `element:feature:<name>`.
"""

from collections.abc import Mapping
from functools import cached_property

from code_kit.analyzer.languages import SOURCES
from code_kit.documents import field
from code_kit.index.queries.selectors import selectors_in
from code_kit.rules.importing.eslint.element_patterns import FOLDER, PATH, Pattern, patterns_of
from code_kit.rules.importing.reading import ToolFile
from code_kit.rules.importing.shapes import as_list, texts
from code_kit.rules.importing.translation import Untranslatable, negated
from code_kit.rules.importing.wildcards import (
    escaped,
    glob_regex,
    matches,
    path_selector,
)
from code_kit.rules.kinds.selecting import may_select

_HARMLESS = ("cache", "debug", "legacy-warnings", "legacy-templates", "dependency-nodes", "additional-dependency-nodes")
_READ = ("elements", "include", "ignore", "root-path")


class Elements:
    def __init__(self, file: ToolFile) -> None:
        """Raises Untranslatable."""
        every = field(file.document, "settings", dict)
        self.settings = {key.removeprefix("boundaries/"): every[key] for key in every if key.startswith("boundaries/")}
        for key, value in self.settings.items():
            if key not in _HARMLESS + _READ and (not key.startswith("elements-single-") or value is not True):
                raise Untranslatable(f'The setting "boundaries/{key}" changes which files it applies to.')
        folder = file.from_root(field(self.settings, "root-path", str))
        self._file = file = file._replace(folder=folder)
        self._start = folder and folder + "/"
        self.everything = self._start + "**"
        self._patterns = [pattern for item in as_list(self.settings.get("elements")) for pattern in patterns_of(item)]
        if not self._patterns:
            raise Untranslatable('The setting "boundaries/elements" lists no element.')
        self.types = list(dict.fromkeys(pattern.type for pattern in self._patterns))
        self.values: dict[str, list[str]] = {kind: [] for kind in self.types}
        """For each type, the names of the values in its tag."""
        self.all = f"tag:{file.tag('element')}:*"
        ignored, included = (
            [path_selector(escaped(self._start) + glob_regex(glob)) for glob in texts(self.settings.get(key))]
            for key in ("ignore", "include")
        )
        unseen = {"ignored-by-boundaries": ignored, "outside-boundaries": negated(included)}
        self._unseen = {file.tag(name): selectors for name, selectors in unseen.items() if selectors}
        self.ignored = [f"tag:{tag}" for tag in self._unseen]

    def has(self, kind: str, name: str) -> bool:
        own = [pattern for pattern in self._patterns if pattern.type == kind]
        if name == PATH:  # An element that is one file needs no leave to import itself.
            return any(pattern.mode == "folder" for pattern in own)
        return name == FOLDER or any(pattern.has(name) for pattern in own)

    def use(self, kind: str, name: str) -> None:
        """Puts a value in the tags of a type that has it. All calls come before the first of `selector`."""
        if self.has(kind, name) and name not in self.values[kind]:
            self.values[kind].append(name)

    def selector(self, kind: str, globs: Mapping[str, str]) -> str:
        names = list(self._definitions[kind])
        name = names[0] if len(names) == 1 else f"{{{','.join(names)}}}"
        return ":".join([self.all.removesuffix(":*"), name, *(globs.get(value, "*") for value in self.values[kind])])

    def tags(self) -> dict[str, list[str]]:
        self._check_nesting()
        tags = dict(self._unseen)
        for kind, definitions in self._definitions.items():
            for name, patterns in definitions.items():
                values = [f"<{value}>" if patterns[0].has(value) else _lacking(value) for value in self.values[kind]]
                taken = [path_selector(escaped(self._start) + one.regex(self.values[kind])) for one in patterns]
                removed = self._lost(patterns[0]) + self.ignored
                tags[":".join([self._file.tag("element"), name, *values])] = taken + negated(removed)
        return tags

    @cached_property
    def _definitions(self) -> dict[str, dict[str, list[Pattern]]]:
        """The names of each type's tags. A `!` holds for a whole list, so patterns that differ in that need two."""
        found = {}
        for kind in self.types:
            alike: dict[str, list[Pattern]] = {}
            for pattern in (pattern for pattern in self._patterns if pattern.type == kind):
                alike.setdefault(str([*self._lost(pattern), *map(pattern.has, self.values[kind])]), []).append(pattern)
            found[kind] = {f"{kind}#{number}".removesuffix("#1"): one for number, one in enumerate(alike.values(), 1)}
        return found

    def _lost(self, pattern: Pattern) -> list[str]:
        """Selects the files that match a pattern and go to another: the innermost, and of equals the first."""
        earlier = self._patterns[: self._patterns.index(pattern)]
        lost, inner = [], []
        # It makes no difference which of two patterns wins if they differ in nothing else.
        for other in (other for other in self._patterns if other._replace(glob=pattern.glob) != pattern):
            is_earlier = other in earlier
            wins = other.is_tried_first if other.is_tried_first != pattern.is_tried_first else is_earlier
            is_alike = (other.mode == "full") == (
                pattern.mode == "full"
            ) and other.is_tried_first == pattern.is_tried_first
            if wins and (not is_alike or pattern.may_overlap(other)):
                lost.append(path_selector(escaped(self._start) + other.regex([])))
            if not other.is_tried_first and not pattern.is_tried_first:
                inner += other.globs
        if inner:
            outer = list(dict.fromkeys(glob.partition("/")[0] for glob in pattern.globs))
            lost.append(f"{self._start}**/{_either(outer)}/**/{_either(inner)}")
        return lost

    def _check_nesting(self) -> None:
        """`_lost` takes too much where two types lie within each other both ways, and then a file has no tag."""
        nested = [pattern for pattern in self._patterns if not pattern.is_tried_first]
        tests = [(f"^{escaped(self._start)}{one.regex([])}$", self._lost(one)) for one in nested]
        first = [f"^{escaped(self._start)}{one.regex([])}$" for one in self._patterns if one.is_tried_first]
        for path in (self._start + path for path in self._file.files() if nested and path.endswith(SOURCES)):
            lost = [selectors for regex, selectors in tests if matches(regex, path)]
            is_tagless = lost and not any(may_select(selectors_in(negated(one)), path, {}) for one in lost)
            if is_tagless and not any(matches(regex, path) for regex in first):
                raise Untranslatable(f"The patterns of its elements overlap at {path} in a way that no tag can say.")


def _lacking(name: str) -> str:
    """What stands in a tag for a value that its files do not have. A capture matches nothing empty."""
    return "" if name == FOLDER else "-"


def _either(globs: list[str]) -> str:
    return globs[0] if len(globs) == 1 else f"{{{','.join(globs)}}}"
