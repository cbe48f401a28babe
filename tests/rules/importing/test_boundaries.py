import pytest
from importing_support import each_importing_all, printed
from rule_support import importing

ELEMENTS = [
    {"type": "helper", "pattern": "helpers/*/*.ts", "mode": "file", "capture": ["family", "name"]},
    {"type": "component", "pattern": "components/*", "capture": ["name"]},
    {"type": "module", "pattern": "modules/*", "capture": ["name"]},
]
A, A_INNER, B = "src/modules/a/index.ts", "src/modules/a/deep/impl.ts", "src/modules/b/index.ts"
NESTED, CARD = "src/modules/a/components/a/index.ts", "src/components/card/index.ts"
HELPER, UNKNOWN = "src/helpers/data/sort.ts", "src/main.ts"
PATHS = (A, A_INNER, B, NESTED, CARD, HELPER, UNKNOWN)
FILES = each_importing_all(*PATHS)


def judged(*rules, default="disallow", name="element-types", files=FILES, **settings):
    options = {"default": default, "rules": list(rules)}
    return printed({f"boundaries/{name}": [2, options]}, files, **{"elements": ELEMENTS} | settings)


@pytest.mark.parametrize(
    ("rules", "refused"),
    [
        ([], {B, NESTED, CARD, HELPER}),
        ([{"from": "module", "allow": ["helper", "component"]}], {B}),
        ([{"from": "*", "allow": "!helper"}], {HELPER}),
        ([{"from": "module", "allow": [["component", {"name": "${from.name}"}]]}], {B, CARD, HELPER}),
        ([{"from": "module", "allow": ["helper", ["component", {"name": "!${name}"}]]}], {B, NESTED}),
        ([{"from": [["module", {"name": "a|c"}]], "allow": "*"}], set()),
        ([{"from": [["module", {"name": "!a"}]], "allow": "*"}], {B, NESTED, CARD, HELPER}),
        ([{"from": "module", "allow": "*"}, {"from": "module", "disallow": "helper"}], {HELPER}),
        ([{"from": "module", "disallow": "helper"}, {"from": "module", "allow": "*"}], set()),
        ([{"from": "module", "allow": "*", "disallow": "module"}], {B}),
        ([{"from": {"type": "module"}, "allow": {"to": {"type": ["module", "helper"]}}}], {NESTED, CARD}),
        ([{"to": {"element": {"type": "helper"}}, "allow": {"from": {"type": "module"}}}], {B, NESTED, CARD}),
        ([{"allow": {"to": {"captured": {"name": "{{ from.captured.name }}"}}}}], {B, CARD, HELPER}),
    ],
)
def test_the_last_policy_that_matches_decides(rules, refused):
    outcome = judged(*rules)
    assert outcome.untranslated == {}
    assert outcome.targets_of(A) == refused
    assert len([found for found in outcome.violations if found.entry.source == A]) == len(refused)


def test_a_file_belongs_to_the_innermost_element():
    outcome = judged({"from": "component", "disallow": "module", "message": "No ${file.type}."}, default="allow")
    assert outcome.pairs == {(source, target) for source in (NESTED, CARD) for target in (A, A_INNER, B)}
    assert outcome.config["forbid"][0]["why"] == "No component."


def test_of_full_patterns_the_first_wins():
    elements = [
        {"type": "feature", "pattern": "src/modules/*/**/*", "mode": "full", "capture": ["name"]},
        {"type": "other", "pattern": ["src/**/*"], "mode": "full"},
    ]
    outcome = judged({"from": "feature", "allow": [["feature", {"name": "${from.name}"}]]}, elements=elements)
    assert outcome.targets_of(A) == {B, CARD, HELPER, UNKNOWN}


def test_one_type_may_have_files_and_folders():
    elements = [{"type": "kit", "pattern": "*.test.ts", "mode": "file"}, {"type": "kit", "pattern": "kit/**"}]
    files = each_importing_all("kit/a.ts", "kit/b.ts", "kit/a.test.ts", "kit/b.test.ts")
    outcome = judged(elements=elements, files=files)
    assert outcome.targets_of("kit/a.ts") == {"kit/a.test.ts", "kit/b.test.ts"}
    assert outcome.targets_of("kit/a.test.ts") == {"kit/a.ts", "kit/b.ts", "kit/b.test.ts"}


def test_the_elements_of_the_feature_sliced_preset():
    elements = [{"type": "page", "pattern": "pages/!(_*){,/*}"}, {"type": "any", "pattern": "pages/_*"}]
    files = each_importing_all("pages/a/x.ts", "pages/a/ui/x.ts", "pages/b/x.ts", "pages/_all/x.ts")
    outcome = judged({"from": "any", "allow": "page"}, elements=elements, files=files)
    assert outcome.targets_of("pages/a/ui/x.ts") == {"pages/b/x.ts", "pages/_all/x.ts"}
    assert outcome.targets_of("pages/_all/x.ts") == set()


def test_no_template_is_left_in_a_message():
    rule = {"from": "module", "disallow": "helper", "message": "${file.type}, ${dependency.type}, {{ to.type }}"}
    assert judged(rule, default="allow").config["forbid"][0]["why"] == "module, ..., ..."


def test_import_kind():
    rule = {"from": "module", "allow": "*", "importKind": "type"}
    assert judged(rule).targets_of(A) == {B, NESTED, CARD, HELPER}
    assert judged(rule, files=each_importing_all(*PATHS, form="import type {{ T }} from '{}';")).targets_of(A) == set()


def test_ignored_and_unknown_files():
    settings = {"include": ["src/**/*"], "ignore": ["**/helpers/**"], "elements": ELEMENTS}
    files = each_importing_all(A, B, HELPER, UNKNOWN, "tools/modules/c/x.ts")
    assert judged(files=files, **settings).pairs == {(A, B), (B, A)}
    assert printed({"boundaries/no-unknown": [2]}, files, **settings).targets_of(A) == {UNKNOWN}
    assert printed({"boundaries/no-ignored": [2]}, files, **settings).targets_of(A) == {HELPER, "tools/modules/c/x.ts"}


def test_entry_points():
    rules = {"target": ["module", "component"], "allow": "*.ts"}, {"target": "helper", "allow": "**"}
    outcome = judged(*rules, name="entry-point")
    assert outcome.pairs == {(source, A_INNER) for source in (B, NESTED, CARD, HELPER)}


def test_external():
    files = {HELPER: importing("react", "react-dom/client", "@acme/ui", "fs") + "import { b } from 'zod'; b();"}
    rule = {"from": "helper", "disallow": ["react*", ["zod", {"specifiers": ["a"]}]]}
    assert judged(rule, default="allow", name="external", files=files).targets_of(HELPER) == {"react", "react-dom"}
    assert judged({"from": "helper", "allow": "*"}, name="external", files=files).targets_of(HELPER) == {"@acme/ui"}


def test_dependency_nodes_can_spare_dynamic_imports():
    files = each_importing_all(A, B, form="import('{}');")
    assert judged(files=files).pairs
    assert not judged(files=files, dependency_nodes=["import"]).pairs


@pytest.mark.parametrize(
    ("rule", "settings", "reason"),
    [
        ({"from": {"category": "a"}, "allow": "*"}, {}, '"category"'),
        ({"from": "module", "allow": [["helper", {"name": "${target.family}"}]]}, {}, "template"),
        ({"from": [["module", {"name": "a*"}]], "allow": "*"}, {}, "plain names"),
        ({}, {"elements": [{"type": "a", "pattern": "a/*", "basePattern": "b"}]}, '"basePattern"'),
        ({}, {"elements": [{"type": "a", "pattern": "+(a)/*"}]}, "+(a)"),
        ({}, {"flag_as_external": {}}, "flag-as-external"),
        ({}, {"files": {"modules/a/components/b/modules/c/x.ts": ""}}, "overlap"),
    ],
)
def test_what_cannot_be_said_is_left_out(rule, settings, reason):
    outcome = judged(rule, **settings)
    assert outcome.config == {"version": 1}
    assert reason in outcome.untranslated["boundaries/element-types"]
