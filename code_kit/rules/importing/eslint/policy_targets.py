"""Selectors for what a policy of eslint-plugin-boundaries matches, and for what is left of that after later ones."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from code_kit.index.queries.captures import capture_names, filled
from code_kit.rules.importing.eslint.element_patterns import FILE, FOLDER
from code_kit.rules.importing.eslint.elements import Elements
from code_kit.rules.importing.eslint.policies import ANY, INNER_PATH, Match
from code_kit.rules.importing.translation import AS_WRITTEN, Untranslatable, negated
from code_kit.rules.importing.wildcards import name_globs
from code_kit.rules.rule import Document


class Target(NamedTuple):
    allows: bool
    type: str
    """That of an element. Empty for packages, and for all elements."""
    taken: list[str]
    removed: list[str] = []
    names: list[str] = []
    """The imported names that it is about, if not all."""


def element_targets(elements: Elements, match: Match, allows: bool, known: dict[str, str]) -> Iterator[Target]:
    """`known` has a glob for each of the importer's values."""
    if match == ANY:
        yield Target(allows, "", [elements.all])
        return
    for kind in filter(match.takes, elements.types):
        if not all(name == INNER_PATH or elements.has(kind, name) for name in match.values):
            continue
        wanted, removed = [], []
        for name, patterns in match.values.items():
            if len(patterns) == 1 and patterns[0].startswith("!"):
                removed += [elements.selector(kind, globs) for globs in _globs(name, patterns[0][1:], known)]
            else:
                wanted.append([globs for pattern in patterns for globs in _globs(name, pattern, known)])
        choices = ({name: glob for globs in choice for name, glob in globs.items()} for choice in product(*wanted))
        if taken := [elements.selector(kind, globs) for globs in choices]:
            yield Target(allows, kind, taken, removed)


def package_targets(match: Match, allows: bool) -> Iterator[Target]:
    names = [glob for pattern in match.values.get("specifiers", ()) for glob in name_globs(pattern)]
    if match.values.keys() - {"specifiers"} or (names and allows):
        raise Untranslatable('It has "path", or allows some "specifiers" only, and "allow" takes whole packages.')
    for glob in (glob for pattern in match.names for glob in name_globs(pattern)):
        if glob in ("*", "**"):  # To micromatch, `*` takes no slash, and so no scoped package.
            yield Target(allows, "", ["package:*", "package:node:*"], ["package:@*"] if glob == "*" else [], names)
        elif re.match(r"@[^/]*/[^/]*$|\w[^/]*$", glob):
            yield Target(allows, "", [f"package:{glob}"], [], names)
        else:
            raise Untranslatable(f"It cannot be told from {glob} which packages are meant.")


def refused(targets: list[Target], later: list[Target], own: list[str]) -> Iterator[Document]:
    """The fields of rules for the targets that no later policy matches. `own` selects the importer's own element."""
    plain = [selector for target in targets if not (target.removed or target.names) for selector in target.taken]
    pieces = [Target(False, "", plain)] if plain else []
    for piece in pieces + [target for target in targets if target.removed or target.names]:
        # What a later policy refuses is left to that policy's own rule, where that is simple to say.
        passed = [one for target in later if not (target.removed or target.names) for one in target.taken] + own
        narrowed = [target for target in later if target.allows and target.removed]
        if set(piece.taken) <= set(passed):
            continue
        if len({target.type for target in narrowed}) < len(narrowed):
            raise Untranslatable("Two of its rules allow the same type, each with an exception.")
        fields: Document = {"to": piece.taken + negated(piece.removed), "allow": passed}
        if narrowed:
            fields["to"] += negated(passed)
            fields["allow"] = [one for target in narrowed for one in target.taken + negated(target.removed)]
        if piece.names:
            fields["names"] = piece.names
        is_for_all = any(target.taken[0].startswith("tag:") and not target.type for target in targets)
        yield fields if is_for_all else fields | AS_WRITTEN


def _globs(name: str, pattern: str, known: dict[str, str]) -> list[dict[str, str]]:
    """The choices of globs for a tag's values."""
    if not known.keys() >= set(capture_names(pattern)):
        return []  # The plugin leaves such a template as it is, and then nothing matches it.
    if name != INNER_PATH:
        return [{name: filled(glob, known.__getitem__)} for glob in name_globs(pattern)]
    choices = []
    for glob in name_globs(pattern):
        folder, slash, file = (glob.removesuffix("**") + "**/*" if glob.endswith("**") else glob).rpartition("/")
        # In a tag's name `*` takes a slash too, so it can stand only for any number of folders.
        if re.search("[*?]", folder.removesuffix("**")) or "**" in file:
            raise Untranslatable(f"{pattern} has a wildcard for one folder inside an element.")
        start = folder.removesuffix("**") + "*" if folder.endswith("**") else folder + slash
        choices.append({FOLDER: filled(start, known.__getitem__), FILE: filled(file, known.__getitem__)})
    return choices
