"""Turns other tools' globs into JavaScript regular expressions, and simple regular expressions into globs."""

import re
from itertools import product

from code_kit.errors import UserError
from code_kit.globs import MAX_ALTERNATIVES, Globs
from code_kit.patterns import Groups, searcher
from code_kit.rules.importing.translation import Untranslatable

NAME, FOLDERS, REST = "[^/]*", "(?:.*/)?", ".*"
"""What `*`, `**/` and a final `**` become."""
NOT_STARTING_WITH = r"!\(([\w.@$])\*\)"
"""Such as `!(_*)`. What micromatch makes of other negations depends on the rest of the pattern."""

_GLOB_TOKEN = r"\\.|(?<![^/])\*\*(?:/|$)|[!+*?@]?\([^()]*\)|\{[^{}]*,[^{}]*\}|\[[^\]/]+\]|\*+|."
_REGEX_TOKEN = r"\(\?:\.\*/\)\?|(?:\[\^\\?/\]|\.)[*+]|\\.|\[(?:\\.|[^\]])*\]|\(\?:|."
_AS_GLOB = {FOLDERS: "**/", "[^/]*": "*", "[^/]+": "?*", "[^/]": "?", ".*": "**", ".+": "?**", ".": "?"}


def escaped(text: str) -> str:
    return re.sub(r"[\\^$.*+?()[\]{}|<]", r"\\\g<0>", text)


def glob_parts(glob: str, *, micromatch: bool = True) -> list[tuple[str, bool]]:
    """A regular expression for each piece of a glob, and whether micromatch captures it. Raises Untranslatable.

    Only to micromatch is `(a|b)` a choice, and `[id]` its own text as well as a class.
    """
    parts = []
    tokens = _GLOB_TOKEN if micromatch else _GLOB_TOKEN.replace("[!+*?@]?", "[!+*?@]")
    for found in re.finditer(tokens, glob, re.DOTALL):
        token, before, after = found[0], glob[: found.start()][-1:], glob[found.end() :][:1]
        is_whole_name = before in "/" and after in "/"
        if token == "**/" or (token == "**" and is_whole_name):
            parts.append((FOLDERS if token == "**/" else REST, True))
        elif not token.strip("*"):
            parts.append((NAME, True))
        elif len(token) == 1 or token[0] == "\\":
            if token in "{}" or (micromatch and token in "()|") or (token == "!" and not before):
                raise Untranslatable(f"The glob {glob} uses {token} in a way that is not known here.")
            parts.append(("[^/]" if token == "?" else escaped(token[-1]), False))
        elif token[0] == "[":
            members = re.sub(r"^\[[!^]", "[^/", token)
            parts.append((f"(?:{members}|{escaped(token)})" if micromatch else members, False))
        elif micromatch and is_whole_name and (start := re.fullmatch(NOT_STARTING_WITH, token)):
            parts.append((f"[^/{start[1]}]{NAME}", True))
        elif token[0] in "{(@" or (token[0] == "!" and is_whole_name and not micromatch):
            choices = token.lstrip("@!")[1:-1].split("," if token[0] == "{" else "|")
            choice = f"(?:{'|'.join(glob_regex(choice, micromatch=micromatch) for choice in choices)})"
            parts.append((f"(?!{choice}(?:/|$))[^/]+" if token[0] == "!" else choice, True))
        else:
            raise Untranslatable(f"The glob {glob} uses {token} in a way that is not known here.")
    return parts


def glob_regex(glob: str, *, micromatch: bool = True) -> str:
    """Without anchors."""
    return "".join(regex for regex, _ in glob_parts(glob, micromatch=micromatch))


def name_globs(pattern: str) -> list[str]:
    """Our globs for a micromatch pattern of one name, in which `a|b` is a choice too. Raises Untranslatable."""
    regex = glob_regex(pattern if "(" in pattern or "|" not in pattern else f"({pattern})")
    if (globs := as_globs(f"^{regex}$")) is None:
        raise Untranslatable(f"No glob here says the same as {pattern}.")
    return globs


def may_overlap(globs: list[str], others: list[str]) -> bool:
    """False only if the plain starts of the globs show that no path matches one of each list."""
    starts, other_starts = ([re.split(r"[*?[({<@!+]", glob)[0] for glob in side] for side in (globs, others))
    return any(one.startswith(other) or other.startswith(one) for one in starts for other in other_starts)


def name_matches(pattern: str, name: str) -> bool:
    """For a micromatch pattern, which `!` in front negates."""
    return Globs(name_globs(pattern.removeprefix("!")), below=False)(name) != pattern.startswith("!")


def matches(regex: str, text: str) -> bool:
    return bool(search(regex, text))


def search(regex: str, text: str) -> Groups | None:
    """Raises Untranslatable."""
    try:
        return searcher(regex)(text)
    except UserError as error:
        raise Untranslatable(str(error)) from None
    except ValueError as error:
        raise Untranslatable(f"{regex} is not a regular expression that can be used here: {error}.") from None


def path_selector(regex: str) -> str:
    """Selects the paths that match from end to end, with a glob if one says the same."""
    plain = r"[\w@ /-]|\\[.()[\]+$]|" + f"{re.escape(NAME)}|{re.escape(FOLDERS)}"
    below = f"{re.escape(REST)}|{re.escape(FOLDERS + NAME)}"
    if found := re.fullmatch(f"(?:((?:{plain})+)/)?(?:{below})", regex):
        return f"{found[1] or ''}/**".lstrip("/").replace(NAME, "*").replace(FOLDERS, "**/").replace("\\", "")
    return f"regex:^{regex}$"


def regex_tokens(regex: str) -> list[str]:
    return re.findall(_REGEX_TOKEN, regex, re.DOTALL)


def alternatives(regex: str) -> list[str]:
    """Splits at each `|` outside a group."""
    found, depth = [""], 0
    for token in regex_tokens(regex):
        depth += (token in ("(", "(?:")) - (token == ")")
        if token == "|" and not depth:
            found.append("")
        else:
            found[-1] += token
    return found


def as_globs(regex: str) -> list[str] | None:
    """Globs for the whole of each text in which the expression finds something. None if it is not that simple."""
    try:
        choices = _choices(regex_tokens(regex)[::-1])
    except ValueError:
        return None
    globs = []
    for choice in choices:
        inner = choice.removeprefix("^").removesuffix("$")
        if "^" in inner or "$" in inner:
            return None
        start, end = "" if choice.startswith("^") else "**", "" if choice.endswith("$") else "**"
        globs.append(re.sub(r"\*{3,}", "**", start + inner + end))
    return list(dict.fromkeys(globs))


def _choices(pending: list[str]) -> list[str]:
    """Takes tokens from the end of the list, up to the end of their group. Raises ValueError."""
    done: list[str] = []
    current = [""]
    while pending and (token := pending.pop()) != ")":
        if token == "|":
            done, current = done + current, [""]
            continue
        options = _choices(pending) if token in ("(", "(?:") else _options(token)
        if pending[-1:] == ["?"]:
            pending.pop()
            options.append("")
        current = ["".join(pair) for pair in product(current, options)]
        if len(current) > MAX_ALTERNATIVES:
            raise ValueError(token)
    return done + current


def _options(token: str) -> list[str]:
    if glob := _AS_GLOB.get(token.replace("\\/", "/")):
        return [glob]
    if members := re.fullmatch(r"\[((?:\w|\\?[./])+)\]", token):
        return list(members[1].replace("\\", ""))
    if re.fullmatch(r"[^*+?{}[\\]|\\[^\w*?{}\\]", token):
        return [token[-1]]
    raise ValueError(token)
