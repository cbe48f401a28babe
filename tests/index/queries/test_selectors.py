"""Every command that takes a place reads the same selectors."""

import pytest

UI = ["src/ui/page.ts"]


def importers(imports):
    return sorted({found["from"] for found in imports})


COMMANDS = {
    "imports": lambda repo, place: importers(repo.json("imports", place)["imports"]),
    "who": lambda repo, place: [one["path"] for one in repo.json("who", place)["paths"]],
    "trace": lambda repo, place: [one["path"] for one in repo.json("trace", place)],
    "affected": lambda repo, place: repo.json("affected", place)["files"],
    "filter": lambda repo, place: repo.json("affected", "src/domain", "--filter", place)["files"],
    "why": lambda repo, place: importers(chain[0] for chain in repo.json("why", place, "domain")["chains"]),
    "graph": lambda repo, place: importers(repo.json("graph", "--by", "file", "--focus", place)["edges"]),
    "find": lambda repo, place: repo.json("find", "--orphans", "--exclude", "!" + place)["orphans"],
}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_layer_works_in_every_command(layered, command):
    assert COMMANDS[command](layered, "layer:ui") == UI


@pytest.mark.parametrize(
    "places", [["src/u*"], ["regex:^src/(?<name>u)i/"], ["layer:*", "!layer:d*"], ["!src/db", "!domain"], ["ui"]]
)
def test_each_form_selects_files(layered, places):
    assert importers(layered.json("imports", *places)["imports"]) == UI


def test_a_package_stands_for_its_files(layered):
    layered.write({"src/ui/package.json": {"name": "@shop/ui"}})
    assert importers(layered.json("imports", "package:@shop/*")["imports"]) == UI


@pytest.mark.parametrize(
    ("place", "words"),
    [("layer:iu", "no layer"), ("regex:(", "not a regular"), ("lib/*", "No file matches"), ("layer:", "is empty")],
)
def test_a_wrong_selector_names_the_cause(layered, place, words):
    assert words in layered.run("imports", place, code=2).stderr
