import json

import jsonschema_rs
import pytest
from support import CONFIG, LAYERS

from code_kit.rules.config.validation import validate


def test_every_problem_is_named_with_its_place(repo):
    layers = [
        {"name": "a", "paths": "a/**", "mayImports": []},
        {
            "name": "domain",
            "paths": ["!x", "{a,b}" * 12],
            "exclude": ["!x"],
            "mayImport": ["domian"],
            "mode": "warning",
        },
        {"name": "a", "paths": [], "mayImport": []},
    ]
    repo.configure(layers=layers, exceptions=[{"from": "a", "until": "1 May"}], modules=[{"paths": ["m/*"]}], version=2)
    lines = repo.run("baseline", code=2).stderr.splitlines()[1:]
    assert sorted(line.split(":")[0].strip() for line in lines) == [
        *(
            "$.exceptions[0].until",
            "$.layers[0]",
            "$.layers[0].mayImports",
            "$.layers[0].paths",
            "$.layers[1].exclude",
            "$.layers[1].mayImport[0]",
        ),
        *(
            "$.layers[1].mode",
            "$.layers[1].paths",
            "$.layers[2].name",
            "$.modules[0]",
            "$.version",
        ),
    ]
    assert '  $.layers[0].mayImports: unknown key. Did you mean "mayImport"?' in lines


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not valid JSON"),
        (b'{\n"version": 1\n"layers": []}', "line 3"),
        (b"[]", "object"),
        (b'{"version": 1, "cycles": {"by": "app"}}', '"app" is not one of "folder", "package", "layer", "file", "pro'),
        ('{"version": 1}'.encode("utf-16"), "UTF-8"),
        (b'{"version": 1, "layers": [null, 5, {"name": {}, "mayImport": [[]], "mustNotReach": 1}]}', "$.layers[0]"),
        (b"[" * 100_000, "nested too deeply"),
    ],
    ids=range(7),
)
def test_a_config_that_cannot_be_read_says_why(data, cause):
    assert cause in "\n".join(validate(data)[1])


def test_a_config_as_people_save_it(layered):
    text = json.dumps({"version": 1, "layers": LAYERS}, indent=2).replace("I/O", "entrées")
    layered.write(
        {
            CONFIG: "\ufeff// Rules\n" + text.replace("\n}", ",\n}").replace("\n", "\r\n"),
            "src/domain/a.ts": "import '../ui/page'",
        }
    )
    assert "entrées" in layered.run("baseline").stdout


def test_the_published_schema_is_a_schema(repo):
    schema = json.loads(repo.run("check", "--schema").stdout)
    jsonschema_rs.meta.validate(schema)
    assert jsonschema_rs.is_valid(schema, {"$schema": "x", "version": 1, "layers": LAYERS})
    assert not jsonschema_rs.is_valid(schema, {"version": 1, "layer": LAYERS})


def test_check_names_what_would_judge_nothing(layered):
    layered.write({"draft.json": {"version": 1, "layers": [LAYERS[0] | {"paths": ["source/**"]}], "anyActor": ["x"]}})
    report = layered.json("check", "--config", "draft.json")
    assert (report["emptyGlobs"], report["unenforced"], report["unlayered"]) == (["source/**"], ["anyActor"], 3)
    assert "No such file" in layered.run("check", "--config", "missing.json", code=2).stderr


def test_without_a_config_the_way_out_is_named(repo):
    assert all("code-kit init" in repo.run(command, code=2).stderr for command in ("check", "baseline", "verify"))
