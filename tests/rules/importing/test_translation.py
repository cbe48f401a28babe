import copy
import random

import pytest
from importing_support import translated

from code_kit.errors import UserError
from code_kit.globs import Globs
from code_kit.index.project import locate
from code_kit.index.workspace import ask_once
from code_kit.rules.config.model import NO_RULES
from code_kit.rules.importing.registry import translate_files
from code_kit.rules.importing.wildcards import as_globs, matches

CRUISER = {
    "forbidden": [
        {"name": "a", "from": {"path": ["^(a)"]}, "to": {"pathNot": "$1", "dependencyTypes": ["npm", "local"]}},
        {"name": "loop", "from": {}, "to": {"circular": True, "viaOnly": {"dependencyTypesNot": ["type-only"]}}},
    ],
    "allowed": [{"from": {"path": "^a"}, "to": {"path": "^b"}}],
    "options": {"exclude": {"path": "c"}, "doNotFollow": "d", "moduleSystems": ["es6", "cjs"]},
}
ESLINT = {
    "plugins": [],
    "settings": {
        "boundaries/elements": [{"type": "a", "pattern": "a/*", "capture": ["n"]}],
        "boundaries/ignore": ["b"],
    },
    "rules": {
        "boundaries/element-types": [2, {"rules": [{"from": ["a"], "allow": [["a", {"n": "${from.n}"}]]}]}],
        "no-restricted-imports": [2, {"paths": [{"name": "a", "importNames": ["b"]}], "patterns": [{"group": ["c"]}]}],
        "import/no-restricted-paths": [2, {"zones": [{"target": "a", "from": ["b"], "except": ["c"]}]}],
        "@nx/enforce-module-boundaries": [
            2,
            {"depConstraints": [{"sourceTag": "a", "notDependOnLibsWithTags": ["b"]}]},
        ],
    },
}
FALLOW = {
    "boundaries": {
        "preset": "layered",
        "zones": [{"name": "a", "autoDiscover": ["a"], "publicFiles": ["b"]}],
        "rules": [{"from": "a", "allow": ["domain"]}],
    },
    "rules": {"boundary-violation": "warn"},
    "ignorePatterns": ["a"],
    "overrides": [{"files": ["a"], "rules": {"boundary-violation": "off"}}],
}


def test_all_that_the_config_has_stays():
    layers = [{"name": "ui", "paths": ["ui"], "mayImport": []}]
    existing = {"layers": layers, "cycles": {"by": "package"}, "forbid": [{"name": "mine", "to": "package:pg"}]}
    config = translated("rules.json", CRUISER, existing=existing).config
    assert (config["layers"], config["cycles"][0], config["forbid"][0]) == (
        layers,
        {"by": "package"},
        *existing["forbid"],
    )
    assert len(config["cycles"]) == 2
    assert translated("rules.json", CRUISER, existing=config).config == config


def test_a_name_that_is_taken_leaves_the_rule_out():
    mine = {"forbid": [{"name": "a", "to": "package:pg"}]}
    assert 'another rule "a"' in translated("rules.json", CRUISER, existing=mine).untranslated["a"]
    assert "another tag" in translated("rules.json", CRUISER, existing={"tags": {"excluded": "x"}}).untranslated["a"]


def test_what_eslint_prints_for_an_ignored_file_is_explained():
    with pytest.raises(UserError, match="ESLint ignores the file"):
        translated("printed.json", "undefined\n")


@pytest.mark.parametrize("regex", [r"^(src|lib)/", r"\.spec\.[jt]sx?$", r"(^|/)a/", r"^src/[^/]+/a", "a.*b"])
def test_globs_say_the_same_as_a_simple_expression(regex):
    globs = Globs(as_globs(regex))
    for path in ("src/a.ts", "src/x/a.spec.tsx", "a/b.spec.js", "lib/a/b", "library/ba/c", "src/x/y/a.spec.json"):
        assert globs(path) == matches(regex, path), path


def _places(value):
    for key, inner in enumerate(value) if isinstance(value, list) else value.items():
        yield value, key
        if isinstance(inner, list | dict):
            yield from _places(inner)


@pytest.mark.parametrize("document", [CRUISER, ESLINT, FALLOW], ids=["dependency-cruiser", "eslint", "fallow"])
def test_a_value_of_the_wrong_shape_causes_no_internal_failure(repo, document):
    project, pick = locate(repo.write({"a/project.json": {"tags": ["a"]}}).root), random.Random(1).choice

    def work(workspace):
        graph = workspace.graph(NO_RULES.graph_options)
        for position in range(len(list(_places(document)))):
            broken = copy.deepcopy(document)
            holder, key = list(_places(broken))[position]
            holder[key] = pick([None, 5, "", "(", [], [[]], {}, [{}]])
            repo.write({"rules.json": broken})
            try:
                translation = translate_files([project.absolute("rules.json")], graph, {"version": 1})
            except UserError as error:
                assert "rules.json" in str(error)
            else:
                assert translation.translated or translation.untranslated

    ask_once(project, work)
