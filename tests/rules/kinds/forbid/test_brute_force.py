"""`forbid` agrees with a plain reading of its rules, which tries each rule on each import."""

from itertools import product
from typing import NamedTuple

from hypothesis import given, settings
from hypothesis import strategies as st
from rule_support import violations

FILES = [f"{folder}/{name}.js" for folder, name in product(("a", "a/ui", "b", "b/ui", "lib"), ("index", "x"))]
PACKAGES = ["pg", "@s/p", "node:fs"]
TAGS = {"in:<d>": "<d>", "ui": ["**/ui", "!**/x.js"]}
# Each selector, and what it means for a file or a package, given the importer's top folder.
MEANINGS = {
    "a": lambda place, top: place.startswith("a/"),
    "lib": lambda place, top: place.startswith("lib/"),
    "*/ui": lambda place, top: "/ui/" in place,
    "**/index.js": lambda place, top: place.endswith("/index.js"),
    "regex:x\\.js$": lambda place, top: place.endswith("x.js"),
    "tag:ui": lambda place, top: place.endswith("/ui/index.js"),
    "tag:in:b": lambda place, top: place.startswith("b/"),
}
CAPTURING = {
    "<d>": lambda place, top: place.startswith(top + "/"),
    "tag:in:<d>": lambda place, top: place.startswith(top + "/"),
    "<d>/ui": lambda place, top: place.startswith(top + "/ui/"),
}
OF_PACKAGES = {
    "package:*": lambda place, top: place in ("pg", "@s/p"),
    "package:@s/*": lambda place, top: place == "@s/p",
    "package:node:*": lambda place, top: place == "node:fs",
}
FORMS = {
    "import": ("import {{ {name} as v{line} }} from '{specifier}';", "eager"),
    "type": ("/** @import {{ {name} }} from '{specifier}' */", "never"),
    "lazy": ("import('{specifier}');", "lazy"),
    "export": ("export {{ {name} as {alias} }} from '{specifier}';", "eager"),
}


class Statement(NamedTuple):
    form: str
    target: str
    name: str
    alias: str = ""


targets, names = st.sampled_from(FILES + PACKAGES), st.sampled_from("mn")
imports = st.builds(Statement, st.sampled_from(["import", "type"]), targets, names, st.just(""))
lazy_imports = st.builds(Statement, st.just("lazy"), targets, st.just("*"), st.just(""))
exports = st.lists(st.builds(Statement, st.just("export"), targets, names, names), unique_by=lambda one: one.alias)
scripts = st.builds(list.__add__, st.lists(imports | lazy_imports, max_size=2), exports)


def selectors(meanings):
    plain = st.sampled_from(list(meanings))
    return st.lists(plain | plain | plain.map("!".__add__), min_size=1, max_size=2)


def rules(sources, meanings):
    optional = {
        "to": selectors(meanings),
        "allow": selectors(meanings),
        "loads": st.lists(st.sampled_from(["eager", "lazy", "never"]), min_size=1, unique=True),
        "names": st.just(["m"]),
        "typeOnly": st.booleans(),
        "transitive": st.just(True),
    }
    return st.fixed_dictionaries({"from": sources}, optional=optional)


any_rule = rules(selectors(MEANINGS), MEANINGS | OF_PACKAGES) | rules(
    st.sampled_from(list(CAPTURING)).map(lambda selector: [selector]), MEANINGS | CAPTURING | OF_PACKAGES
)


def can_hold(rule):
    """The others are config errors."""
    return not rule.get("typeOnly") or "names" in rule or "never" in rule.get("loads", ["never"])


def is_named(selectors, place, top):
    return any((MEANINGS | CAPTURING | OF_PACKAGES)[selector](place, top) for selector in selectors)


def is_removed(selectors, place, top):
    return is_named([selector[1:] for selector in selectors if selector[0] == "!"], place, top)


def is_selected(selectors, place, top):
    taking = [selector for selector in selectors if selector[0] != "!"]
    return (not taking or is_named(taking, place, top)) and not is_removed(selectors, place, top)


def expected(project, rule, source):
    top, to = source.partition("/")[0], rule.get("to", [])

    def is_allowed(place):
        return "allow" in rule and is_selected(rule["allow"], place, top)

    def loads_so(statement):
        return FORMS[statement.form][1] in rule.get("loads", ["eager", "lazy", "never"])

    def breaks(statement):
        is_type = statement.form == "type"
        is_forbidden = is_selected(to, statement.target, top) and not is_allowed(statement.target)
        is_taken = statement.name in ("*", *rule.get("names", "mn")) and rule.get("typeOnly", is_type) == is_type
        return is_forbidden and is_taken and loads_so(statement)

    def is_judged_alike(place):
        is_captured = "<d>" in "".join([*to, *rule.get("allow", ())])
        return is_selected(rule["from"], place, top if is_captured else place.partition("/")[0])

    def through_barrels(statement, seen):
        place = statement.target
        if breaks(statement):
            return {place}
        if statement in seen or is_allowed(place) or is_removed(to, place, top) or is_judged_alike(place):
            return set()
        passed = [one for one in project.get(place, ()) if one.alias and statement.name in ("*", one.alias)]
        arrivals = (statement._replace(target=one.target, name=one.name) for one in passed)
        return set().union(*(through_barrels(arrival, seen | {statement}) for arrival in arrivals))

    def followed(path):
        statements = filter(loads_so, project.get(path, ()))
        return [one for one in statements if one.form != "type" or rule.get("typeOnly") is not False]

    def reached(start):
        paths = [start]
        for path in paths:
            paths += {one.target for one in followed(path) if not breaks(one)} - set(paths)
        return paths

    if not is_selected(rule["from"], source, top):
        return set()
    if not rule.get("transitive"):
        return {(source, place) for statement in project[source] for place in through_barrels(statement, set())}
    return {
        (path, one.target)
        for path in reached(source)
        for one in followed(path)
        if breaks(one) or any(breaks(last) for later in reached(one.target) for last in followed(later))
    }


def text_of(path, statements):
    def specifier(target):
        return "../" * path.count("/") + target if target in FILES else target

    return "\n".join(
        FORMS[one.form][0].format(line=line, specifier=specifier(one.target), **one._asdict())
        for line, one in enumerate(statements)
    )


@settings(max_examples=20)
@given(
    st.fixed_dictionaries(dict.fromkeys(FILES, scripts)), st.lists(any_rule.filter(can_hold), min_size=12, max_size=12)
)
def test_it_agrees_with_brute_force(project, forbid):
    files = {path: text_of(path, statements) for path, statements in project.items()}
    found = violations(files, tags=TAGS, forbid=[rule | {"name": str(name)} for name, rule in enumerate(forbid)])
    assert {(int(one.entry.name), one.entry.source, one.entry.target or one.entry.package) for one in found} == {
        (name, *pair) for name, rule in enumerate(forbid) for path in FILES for pair in expected(project, rule, path)
    }
