"""Globs with `*`, `**`, `?` and `{a,b}`. Brackets and parentheses are literal, and dotfiles are not special."""

import re
from collections.abc import Callable, Iterable
from functools import cache

MAX_ALTERNATIVES = 1000


class GlobError(ValueError):
    """A glob that expands to more than MAX_ALTERNATIVES."""


class Globs:
    """Matches paths against any of some globs. One that names folders, as `src` and `feature-*` do, takes all below."""

    def __init__(self, patterns: Iterable[str], *, below: bool = True) -> None:
        self.patterns = tuple(patterns)
        # Most globs are a folder and `/**`. Those need no regular expression, which is slow to compile.
        folders = []
        self._wild: list[tuple[str, str]] = []
        for pattern in self.patterns:
            for alternative in expand(pattern):
                last = alternative.rpartition("/")[2]
                if below and (pattern.endswith("/") or _names_folders(last)) and last != "**":
                    alternative += "/**"
                folder, rest = split_glob(alternative)
                if rest == "**":
                    folders.append(folder)
                else:
                    self._wild.append((folder, rest))
        self._folders = tuple(folders)

    def __call__(self, path: str) -> bool:
        path += "/"
        if path.startswith(self._folders):
            return True
        for folder, rest in self._wild:  # noqa: SIM110  A loop is twice as fast as any(), and this runs per file.
            if path.startswith(folder) and _matcher(rest)(path, len(folder)):
                return True
        return False

    def __bool__(self) -> bool:
        return bool(self.patterns)

    def folders(self) -> list[str]:
        """Prefixes, of which every match, with a slash appended, has one."""
        return [*self._folders, *(folder for folder, _ in self._wild)]


def expand(pattern: str) -> list[str]:
    """The alternatives of a glob, in their plain form and without braces. Raises GlobError if there are too many."""
    done: list[str] = []
    pending = [_normalize(pattern)]
    while pending:
        glob = pending.pop()
        if braces := "{" in glob and re.search(r"\{([^{},]*+,[^{}]*+)\}", glob):
            pending += (glob[: braces.start()] + choice + glob[braces.end() :] for choice in braces[1].split(","))
        elif stars := "**" in glob.replace("/**/", "/").removesuffix("/**") and re.search(
            r"(?<=[^/])\*\*|\*\*(?=[^/])", glob
        ):
            pending += (glob[: stars.start()] + choice + glob[stars.end() :] for choice in ("*", "*/**/*"))
        else:
            done.append(_normalize(glob))
        if len(done) + len(pending) > MAX_ALTERNATIVES:
            raise GlobError(f"expands to more than {MAX_ALTERNATIVES} alternatives; split it or use *")
    return list(dict.fromkeys(reversed(done)))


def split_glob(glob: str) -> tuple[str, str]:
    """The leading plain folders with their slash, and the rest."""
    segments = glob.split("/")
    plain = next((index for index, segment in enumerate(segments) if _is_wild(segment)), len(segments))
    return "".join(segment + "/" for segment in segments[:plain] if segment), "/".join(segments[plain:])


def _normalize(pattern: str) -> str:
    while "***" in pattern:
        pattern = pattern.replace("***", "**")
    return "/".join(part for part in pattern.strip().replace("\\", "/").split("/") if part not in ("", "."))


def _names_folders(segment: str) -> bool:
    """`*.ts` is about files, and so is `*` alone."""
    return not _is_wild(segment) or ("." not in segment and bool(segment.strip("*?")))


def _is_wild(segment: str) -> bool:
    return "*" in segment or "?" in segment


@cache
def _matcher(glob: str) -> Callable[[str, int], object]:
    return re.compile(glob_regex(glob)).match


def glob_regex(glob: str, end: str = r"\Z") -> str:
    """For a glob without braces, and a path that ends in a slash. With no `end`, it matches the start of a path."""
    runs = [""]
    for segment in filter(None, glob.split("/")):
        if segment == "**":
            runs.append("")
        else:
            pieces = [re.escape(piece).replace(r"\?", "[^/]") for piece in (segment + "/").split("*")]
            runs[-1] += _joined(pieces, "[^/]*?")
    return _joined([*runs[:-1], runs[-1] + end], "(?:[^/]*+/)*?")


def _joined(pieces: list[str], wildcard: str) -> str:
    # The first place where a piece fits is as good as any later one, so nothing needs to be tried twice.
    return pieces[0] + "".join(f"(?>{wildcard}{piece})" for piece in pieces[1:])
