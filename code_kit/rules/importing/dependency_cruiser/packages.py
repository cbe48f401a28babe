"""The packages and builtins that a rule's `to` takes by their paths, such as `node_modules/pg/lib/index.js` or `fs`."""

import re

from code_kit.analyzer.resolution.builtins import BARE_BUILTINS
from code_kit.documents import field
from code_kit.index.queries.captures import capture_names
from code_kit.rules.importing.dependency_cruiser.options import Options
from code_kit.rules.importing.translation import DraftedRule, Untranslatable
from code_kit.rules.importing.wildcards import as_globs, matches, search
from code_kit.rules.rule import Document
from code_kit.wording import listed

FIELDS = {
    "npm": "dependencies",
    "npm-dev": "devDependencies",
    "npm-peer": "peerDependencies",
    "npm-optional": "optionalDependencies",
}
BUILTINS = sorted(BARE_BUILTINS | {"node:sea", "node:sqlite", "node:test", "node:test/reporters"})


def builtins_taken(options: Options, paths: list[str], paths_not: list[str]) -> Document:
    """`to`, and `specifier` where the rule tells `fs` from `fs/promises`."""

    def is_taken(name: str) -> bool:
        wanted = all(any(matches(regex, name) for regex in one) for one in (paths, options.included) if one)
        return wanted and not any(matches(regex, name) for regex in paths_not + options.excluded)

    taken = list(filter(is_taken, BUILTINS))
    whole = {name.partition("/")[0] for name in taken}
    if any(name.partition("/")[0] in whole for name in BUILTINS if name not in taken):
        return {"to": ["package:node:*"], "specifier": taken}
    if len(taken) > len(BUILTINS) / 2:
        others = [name for name in BUILTINS if name not in taken and "/" not in name]
        return {"to": ["package:node:*", *(f"!package:node:{name.removeprefix('node:')}" for name in others)]}
    # Node's internal modules, such as `_stream_wrap`, count as packages here.
    internal = [glob for regex in paths for glob in as_globs(regex) or () if re.fullmatch(r"_\w+", glob)]
    names = [f"node:{name.removeprefix('node:')}" for name in sorted(whole)] + list(filter(is_taken, internal))
    return {"to": [f"package:{name}" for name in names]}


def packages_taken(rule: DraftedRule, options: Options, paths: list[str], paths_not: list[str]) -> list[str]:
    def names_in(regexes: list[str]) -> list[str]:
        return [name for regex in regexes for name in _names(rule, options, regex)]

    if "*" in (removed := names_in(paths_not + options.excluded)):
        return []
    limits = [names for regexes in (paths, options.included) if regexes and "*" not in (names := names_in(regexes))]
    if not all(limits):
        return []
    if len(limits) > 1:
        raise Untranslatable('Both its path and the option "includeOnly" name packages.')
    return [f"package:{name}" for name in (limits or [["*"]])[0]] + [f"!package:{name}" for name in removed]


def check_names_something(options: Options, regex: str) -> None:
    """An expression such as `lodash[.]js$` is meant for the files of a package, and those are not known here."""
    if re.match(r"[\w@]", regex) and "node_modules" not in regex:
        known = [*options.file.files(), *BUILTINS, *(f"node_modules/{name}/" for name in declared(options))]
        if not any(matches(regex, path) for path in known):
            raise Untranslatable(
                f"{regex} matches nothing in the repository, so it may mean a file inside an installed package. "
                'Forbid that by its "specifier".'
            )


def tell_of_packages_missed(rule: DraftedRule, options: Options, regex: str) -> None:
    """A package that does not resolve has its specifier for a path, and one that does has that of an installed file."""
    if not regex.startswith("^"):
        rule.notes.append("A path selects a package by its name, and never by the files inside it.")
        return
    if "node_modules" in regex or capture_names(regex):
        return

    def is_spelled(name: str) -> bool:
        whole = (search(regex, name) or search(regex, name + "/") or [""])[0]
        return whole == name or whole.endswith(("/", ":"))

    known = {*declared(options), *options.package_names} - options.top_level_names - BARE_BUILTINS
    if names := sorted(filter(is_spelled, known)):
        reason = (
            f"dependency-cruiser matches {regex} with a package only if it cannot resolve that. "
            f'To forbid it always, add "package:{names[0]}" to "to".'
        )
        rule.leave_out(f"for {listed(names, 3)}", reason)


def declared(options: Options) -> dict[str, list[set[str]]]:
    """For each package, the dependency types that each package.json gives it."""
    found: dict[str, list[set[str]]] = {}
    for manifest in options.manifests:
        lists = {kind: field(manifest, key, dict) for kind, key in FIELDS.items()}
        for name in sorted(set().union(*lists.values())):
            found.setdefault(name, []).append({kind for kind, names in lists.items() if name in names})
    return found


def _names(rule: DraftedRule, options: Options, regex: str) -> list[str]:
    """Globs for the packages in whose paths an expression finds something."""
    if "node_modules" in regex:
        if (globs := as_globs(regex)) is None:
            raise Untranslatable(f"It cannot be told from {regex} which packages are meant.")
        return [_name(regex, glob.rpartition("node_modules")[2]) for glob in globs if "node_modules" in glob]
    if matches(regex, "node_modules/a/b.js") and matches(regex, "node_modules/@0/1/2"):
        return ["*"]
    names = [name for name in declared(options) if matches(regex, f"node_modules/{name}/")]
    if names:
        rule.notes.append(f"{regex} was matched against the packages that package.json lists today.")
    return names


def _name(regex: str, rest: str) -> str:
    """`rest` is a glob for what follows `node_modules`."""
    found = re.fullmatch(r"/?((?:@[^/]*/)?[^/]*?)(/\??)?\*\*", rest)
    if not found:
        raise Untranslatable(f'{regex} names files inside a package. Forbid those by their "specifier".')
    name = found[1] if found[2] and not re.fullmatch("@[^/]*", found[1]) else found[1] + (found[2] or "")[:1] + "*"
    return re.sub(r"\??\*+", "*", name)
