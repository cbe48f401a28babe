import pytest
from rule_support import importing
from support import LAYERS


@pytest.fixture
def project(layered):
    layered.configure(layers=LAYERS, forbid=[{"name": "no-pg", "to": "package:pg", "mode": "warn"}])
    layered.write({"src/ui/a.ts": importing("../db/client")}).run("baseline", "--write")
    return layered.write({"src/ui/b.ts": importing("../db/client", "pg"), "src/domain/a.ts": importing("../ui/a")})


def test_paths_choose_the_importers(project):
    assert project.violations("baseline", "domain") == [("layer", "src/domain/a.ts", "src/ui/a.ts")]
    assert project.run("baseline", "db", cwd="src").stdout.startswith("No violations in 1 file.")
    assert "is no file or folder" in project.run("baseline", "src/iu", code=2).stderr
    assert "whole tree" in project.run("baseline", "--write", "src/ui", code=2).stderr


def test_the_summary_counts_by_rule_and_by_pair(project):
    assert project.run("baseline", "--summary").stdout.splitlines()[:5] == [
        "3  layer (2 new, 1 baselined)",
        "   2  ui -> db",
        "   1  domain -> ui",
        "1  forbid no-pg (1 warned)",
        "   1  ui -> pg",
    ]
    summary = project.json("baseline", "--summary", "src/domain")
    assert summary["rules"] == [{"rule": "layer", "count": 1, "new": 1, "baselined": 0, "warned": 0}]
    assert summary["pairs"] == [{"rule": "layer", "from": "domain", "to": "ui", "count": 1}]
