"""What is on disk counts, also where git holds something else for it."""

import os

import pytest

BAD = "import '../db/client';\n"
FOUND = [("layer", "src/domain/a.ts", "src/db/client.ts")]


def settle(repo, name):
    """Dates a file back, so that git takes it for unchanged without reading it."""
    os.utime(repo.root / name, (1e9, 1e9))
    repo.git("status")


@pytest.mark.parametrize("attributes", [".gitattributes", "src/.gitattributes", ".git/info/attributes"])
def test_a_filtered_blob_does_not_stand_for_the_file(layered, attributes):
    for step in ("clean", "smudge"):
        layered.git("config", f"filter.turn.{step}", "tr a-z n-za-m")
    layered.write({attributes: "a.ts filter=turn\n", "src/domain/a.ts": BAD}).commit()
    settle(layered, "src/domain/a.ts")
    assert layered.violations("baseline", "--at", "HEAD") == []
    assert layered.violations() == FOUND
    assert layered.json("affected")["files"] == []


def test_many_files_that_share_a_blob_and_differ_from_it(layered):
    layered.git("config", "core.attributesFile", layered.root / ".git/elsewhere")
    names = [f"src/domain/f{number}.ts" for number in range(1100)]
    layered.write({".git/elsewhere": "*.ts ident\n"} | dict.fromkeys(names, "// $Id: expanded $\n")).commit()
    for name in names:
        os.utime(layered.root / name, (1e9, 1e9))
    layered.git("status")
    assert layered.violations() == []
