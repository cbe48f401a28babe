import pytest
from support import LAYERS

from code_kit.rules.config.model import Config
from code_kit.rules.config.widening import widenings

DOMAIN, DB, UI = LAYERS
UI = UI | {"denyPackages": ["pg"], "mustNotReach": {"layers": ["db"]}}
OLD = {
    "version": 1,
    "layers": [DOMAIN, DB, UI],
    "modules": [{"paths": ["src/features/*"], "public": ["index.ts"]}],
    "cycles": {"exclude": ["legacy"]},
    "exceptions": [{"from": "a.ts", "why": "Old."}],
}


def changed(**fields):
    return widenings(Config(OLD), Config({key: value for key, value in (OLD | fields).items() if value is not None}))


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"layers": [DOMAIN | {"mayImport": ["db"]}, DB, UI]}, "rule of layer domain adds db to mayImport"),
        ({"layers": [DOMAIN | {"mayImportTypes": ["db"]}, DB, UI]}, "adds db to mayImportTypes"),
        ({"layers": [DOMAIN | {"mode": "warn"}, DB, UI]}, "only warns"),
        ({"layers": [DOMAIN | {"exclude": ["**/a.ts"]}, DB, UI]}, "adds **/a.ts to exclude"),
        ({"layers": [DOMAIN | {"paths": ["src/domain/a"]}, DB, UI]}, "takes src/domain/** out of paths"),
        ({"layers": [DOMAIN, DB, UI | {"denyPackages": []}]}, "denyPackages rule of layer ui is gone"),
        ({"layers": [DOMAIN, DB, UI | {"mustNotReach": {"layers": ["db"], "mode": "warn"}}]}, "only warns"),
        ({"layers": [DOMAIN, DB]}, "Layer ui is gone"),
        ({"layers": [{"name": "free", "paths": ["src/ui/a"], "mayImport": []}, DOMAIN, DB, UI]}, "from layer ui"),
        ({"modules": [{"paths": ["src/features/*"], "independent": True}]}, "drops public"),
        ({"cycles": {"exclude": ["legacy"], "paths": ["src"]}}, "limits paths to src"),
        ({"cycles": None}, "The cycles rule is gone"),
        ({"ignore": ["src"]}, "adds src to ignore"),
        ({"exceptions": [{"from": "**"}]}, "to exceptions"),
        ({"importAliases": {"@": "src"}}, "changes importAliases"),
    ],
)
def test_a_wider_rule_is_named(fields, words):
    (sentence,) = changed(**fields)
    assert words in sentence


@pytest.mark.parametrize(
    "fields",
    [
        {"layers": [DOMAIN | {"why": "Other words."}, DB | {"mayImport": []}, UI | {"denyPackages": ["pg", "fs"]}]},
        {"layers": [UI, DB, DOMAIN, {"name": "rest", "paths": ["**"], "mayImport": []}]},
        {"modules": [{"paths": ["lib/*"], "public": []}, OLD["modules"][0] | {"independent": True}]},
        {"cycles": {}, "undeclaredPackages": {}, "exceptions": None},
        {"exceptions": [{"from": "a.ts", "why": "Reworded."}]},
    ],
)
def test_a_stricter_or_reworded_config_widens_nothing(fields):
    assert changed(**fields) == []


TESTED = {"name": "tested", "entries": "test", "implicitEntries": False, "loads": ["eager", "lazy"], "through": "!m"}


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"name": "other"}, "is gone"),
        ({"implicitEntries": True}, "switches implicitEntries on"),
        ({"orphans": True}, "switches orphans on"),
        ({"entries": ["test", "src"]}, "adds src to entries"),
        ({"loads": ["never"]}, "adds never to loads"),
        ({"through": "**"}, "adds ** to through and takes !m out of through"),
        ({"loads": ["eager"], "through": ["!m", "!n"], "extensions": [".json"], "orphans": False}, None),
    ],
)
def test_each_unreachable_rule_is_compared_with_its_namesake(fields, words):
    found = widenings(*(Config(OLD | {"unreachable": rules}) for rules in ([{}, TESTED], [TESTED | fields, {}])))
    assert found == ([f"The unreachable rule tested {words}."] if words else [])


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ({"loads": ["eager", "lazy"]}, {}, "takes lazy out of loads"),
        ({"loads": ["never"]}, {"loads": ["never"], "typeOnly": "follow"}, "spares `import type`"),
        ({"by": "project"}, {"by": "package"}, "changes by"),
        ({}, {"loads": ["never", "eager"], "typeOnly": False, "by": "file"}, None),
        ({"loads": ["never"], "typeOnly": False}, {"loads": ["never"]}, None),
    ],
)
def test_a_rule_for_cycles_widens_if_it_follows_less(old, new, words):
    found = widenings(Config(OLD | {"cycles": old}), Config(OLD | {"cycles": new}))
    assert found == ([f"The cycles rule {words}."] if words else [])
