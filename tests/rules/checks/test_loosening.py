"""A rule cannot be widened in the change that needs it, whatever that change renames."""

import pytest
from gate_support import verdict
from support import LAYERS

DOMAIN, *OTHERS = LAYERS
BAD = "import { client } from '../db/client';\n"
CORE = DOMAIN | {"paths": ["src/core"]}


def loosened(repo):
    return [(found.entry.source, found.entry.target) for found in verdict(repo).loosened]


@pytest.mark.parametrize("importer", ["src/core/order.ts", "src/core/new.ts"])
@pytest.mark.parametrize(
    "layers",
    [
        [CORE | {"mayImport": ["db"]}, *OTHERS],
        [CORE | {"name": "core", "mayImport": ["db"]}, *(other | {"mayImport": ["core"]} for other in OTHERS)],
        [other | {"mayImport": []} for other in OTHERS],
    ],
)
def test_a_renamed_folder_hides_no_loosening(layered, layers, importer):
    layered.move("src/domain", "src/core").configure(layers=layers)
    assert verdict(layered).passes
    assert loosened(layered.write({importer: BAD})) == [(importer, "src/db/client.ts")]


def test_nor_does_a_renamed_target_or_a_new_folder_of_the_layer(layered):
    layers = [DOMAIN | {"mayImport": ["db"], "paths": ["src/domain", "src/more"]}, OTHERS[0] | {"paths": ["src/data"]}]
    layered.move("src/db", "src/data").configure(layers=[*layers, OTHERS[1]])
    layered.write({"src/more/a.ts": BAD.replace("db", "data")})
    assert loosened(layered) == [("src/more/a.ts", "src/data/client.ts")]


def test_nor_does_a_renamed_module(repo):
    repo.configure(modules=[{"paths": ["features/*"], "independent": True}])
    repo.write({"features/a/one.ts": "export const one = 1;", "features/b/two.ts": "export const two = 2;"}).commit()
    repo.move("features", "slices").configure(modules=[{"paths": ["slices/*"], "public": ["*"]}])
    assert loosened(repo.write({"slices/a/new.ts": "import '../b/two';"})) == [("slices/a/new.ts", "slices/b/two.ts")]


@pytest.mark.parametrize("place", ["src/db/rules.ts", "src/glue/rules.ts"])
def test_moving_code_to_where_it_is_allowed_is_no_loosening(layered, place):
    body = "export const rules = 1, moreRules = 2;\n"
    layered.write({"src/domain/rules.ts": body}).commit().write({"src/domain/rules.ts": None, place: BAD + body})
    assert verdict(layered.configure(layers=LAYERS, ignore=["scripts"])).passes


def test_a_widened_rule_is_listed_though_no_import_uses_the_room(layered):
    layered.configure(layers=[DOMAIN | {"mayImport": ["db"]}, *OTHERS])
    assert "Widened: The mayImport rule of layer domain adds db to mayImport." in layered.run("verify").stdout
    assert len(layered.json("verify")["widened"]) == 1
