"""One pattern of an element of eslint-plugin-boundaries."""

import re
from typing import Any, NamedTuple

from code_kit.rules.importing.shapes import TEXTS, shaped, texts
from code_kit.rules.importing.translation import Untranslatable
from code_kit.rules.importing.wildcards import (
    FOLDERS,
    NAME,
    NOT_STARTING_WITH,
    REST,
    as_globs,
    glob_parts,
    glob_regex,
    may_overlap,
)
from code_kit.rules.rule import Document

PATH, FOLDER, FILE = "elementPath", "innerFolder", "innerFile"
"""The values besides its captures: the element's own folder, and the two parts of a file's path in that."""


class Pattern(NamedTuple):
    type: str
    mode: str
    glob: str
    captures: list[str]

    @property
    def globs(self) -> list[str]:
        """Ours, for a file's path from where the element starts. No glob negates, so they may take more."""
        if (globs := as_globs(f"^{glob_regex(re.sub(NOT_STARTING_WITH, '*', self.glob))}$")) is None:
            raise Untranslatable(f"No glob here says the same as {self.glob}.")
        return [glob + "/*" for glob in globs] if self.mode == "folder" else globs

    @property
    def is_tried_first(self) -> bool:
        """The plugin tries ever longer ends of a path. These patterns match the shortest, or never."""
        return self.mode == "full" or (self.mode == "file" and "/" not in self.glob)

    def may_overlap(self, other: Pattern) -> bool:
        """Whether both may match one path from the same place."""
        for short, long in ((self, other), (other, self)):
            depth = max(glob.count("/") for glob in short.globs)
            is_bounded = short.mode != "folder" and "**" not in short.glob
            if is_bounded and all(glob.replace("**/", "").count("/") > depth for glob in long.globs):
                return False
        return may_overlap(self.globs, other.globs)

    def has(self, name: str) -> bool:
        return name in (PATH, FILE, *self.captures) or (name == FOLDER and self.mode == "folder")

    def regex(self, wanted: list[str]) -> str:
        """For a whole path, with a group for each wanted value. It has no lookahead, which would make it slow."""
        parts = self._parts(wanted)
        if self.mode == "folder":
            own = _group(PATH, FOLDERS + "".join(parts), wanted)
            return f"{own}/(?<{FOLDER}>{FOLDERS})(?<{FILE}>[^/]+)" if FILE in wanted else f"{own}/{REST}"
        if FILE in wanted:
            parts = [*parts[:-1], FOLDERS, NAME] if parts[-1] == REST else parts
            start = max((position for position, part in enumerate(parts, 1) if part in ("/", FOLDERS)), default=0)
            parts[start:] = [_group(FILE, "".join(parts[start:]), wanted)]
        return _group(PATH, "".join(parts if self.mode == "full" else [FOLDERS, *parts]), wanted)

    def _parts(self, wanted: list[str]) -> list[str]:
        parts, names = [], iter(self.captures)
        for part, is_captured in glob_parts(self.glob):
            name = next(names, "") if is_captured else ""
            if name in wanted and part in (FOLDERS, REST):
                raise Untranslatable(f'The capture "{name}" stands for any number of folders in {self.glob}.')
            is_in_own_folder = part == FOLDERS and self.mode == "folder"  # That is the shortest that matches.
            parts.append("(?:.*?/)??" if is_in_own_folder else _group(name, part, wanted))
        if unmatched := [name for name in names if name in wanted]:
            raise Untranslatable(f'The capture "{unmatched[0]}" stands for no wildcard of {self.glob}.')
        return parts


def patterns_of(item: Any) -> list[Pattern]:
    """Those of one entry in `boundaries/elements`. Raises Untranslatable."""
    if isinstance(item, str):
        item = {"type": item, "pattern": f"{item}/*", "capture": ["elementName"]}
    element: Document = shaped(item, type=str, pattern=TEXTS, mode=str, capture=list)
    kind, mode = element.get("type", ""), element.get("mode")
    if not re.fullmatch(r"[^*?{}<>:,]+", kind):
        raise Untranslatable(f'An element has the type "{kind}", which cannot be part of a tag.')
    mode = mode if mode in ("file", "full") else "folder"
    captures = [name if isinstance(name, str) else "" for name in element.get("capture", ())]
    patterns = []
    for glob in filter(None, texts(element.get("pattern"))):
        glob, names = glob.removeprefix("./"), captures
        if mode != "full" and glob.startswith("**/"):  # It matches the end of a path anyway.
            glob, names = glob[3:], captures[1:]
        if mode == "folder":  # The element is the shortest path that matches, and has all that is below it.
            glob = glob.removesuffix("/**").removesuffix("{,/*}")
        patterns.append(Pattern(kind, mode, glob, names))
    return patterns


def _group(name: str, regex: str, wanted: list[str]) -> str:
    return f"(?<{name}>{regex})" if name in wanted else regex
