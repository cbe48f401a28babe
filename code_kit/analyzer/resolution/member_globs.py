"""The globs that list a workspace's members. Package managers take more forms than the config's globs have."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache

from code_kit.globs import Globs, expand

_GROUP = r"([@?+*!])\(([^()/]*)\)"


class MemberGlobs:
    def __init__(self, npm: list[str], others: list[str]) -> None:
        """In the list of package.json, a pattern undoes an earlier negation that matches it. Raises GlobError."""
        self._included: list[str] = []
        self._excluded: list[str] = []
        for position, pattern in enumerate([*npm, *others]):
            plain = pattern.lstrip("!")
            is_negated = (len(pattern) - len(plain)) % 2 == 1
            globs = expand(re.sub(r"\{(\d{1,3})\.\.(\d{1,3})\}", _numbers, plain))
            if not is_negated and position < len(npm):
                self._excluded = [it for it in self._excluded if not any(matches_glob(it, glob) for glob in globs)]
            (self._excluded if is_negated else self._included).extend(globs)
        self.folders = list(dict.fromkeys(_widened(glob) or "." for glob in self._included))
        """Globs of the plain kind that match at least the members."""
        self._is_plain = not any(map(_is_extended, self._included))

    def accepts(self, manifest: str) -> bool:
        """Whether a manifest in one of `folders` is a member's."""
        folder = manifest.rpartition("/")[0]
        is_included = self._is_plain or any(matches_glob(glob, folder) for glob in self._included)
        return is_included and not any(matches_glob(glob, folder) for glob in self._excluded)


def _is_extended(glob: str) -> bool:
    return "(" in glob or "[" in glob


def _widened(glob: str) -> str:
    return "/".join("*" if _is_extended(name) else name for name in glob.split("/"))


def _numbers(bounds: re.Match[str]) -> str:
    return "{" + ",".join(map(str, range(int(bounds[1]), int(bounds[2]) + 1))) + "}"


def matches_glob(glob: str, path: str) -> bool:
    """For a glob without braces, in the form that npm and Vite take."""
    if not _is_extended(glob):
        return _plain(glob)(path)
    return _names_match(glob.split("/"), path.split("/"))


@lru_cache(maxsize=256)
def _plain(glob: str) -> Globs:
    return Globs([glob + "/."], below=False)


def _names_match(patterns: list[str], names: list[str]) -> bool:
    if patterns[:1] == ["**"]:
        return any(_names_match(patterns[1:], names[skipped:]) for skipped in range(len(names) + 1))
    if not patterns or not names:
        return patterns == names
    return _name_matches(patterns[0], names[0]) and _names_match(patterns[1:], names[1:])


def _name_matches(pattern: str, name: str) -> bool:
    """With `[a-c]`, and groups such as `@(a|b)` and `!(a)`."""
    group = re.search(_GROUP, pattern)
    if not group:
        return fnmatchcase(name, pattern.replace("[^", "[!"))
    before, after, choices = pattern[: group.start()], pattern[group.end() :], group[2].split("|")
    return any(
        fnmatchcase(name[:start], before)
        and _group_matches(group[1], choices, name[start:end])
        and _name_matches(after, name[end:])
        for start in range(len(name) + 1)
        for end in range(start, len(name) + 1)
    )


def _group_matches(operator: str, choices: list[str], text: str) -> bool:
    is_one = any(fnmatchcase(text, choice) for choice in choices)
    if operator == "!":
        return not is_one
    if is_one or not text:
        return is_one or operator in "?*"
    return operator in "+*" and any(
        _group_matches("@", choices, text[:cut]) and _group_matches("+", choices, text[cut:])
        for cut in range(1, len(text))
    )
