from support import Repo

from benchmarks.generator.monorepo import generate, store
from benchmarks.history import DEPTH


def test_the_seed_decides_the_repository():
    assert generate(200, seed=1) == generate(200, seed=1)
    assert generate(200, seed=1).files != generate(200, seed=2).files


def test_the_size_is_the_number_of_source_files():
    assert sum(path.endswith((".ts", ".tsx")) for path in generate(203, seed=1).files) == 203


def test_code_kit_finds_exactly_the_planted_violations(tmp_path):
    monorepo = generate(400, seed=1)
    store(monorepo, tmp_path / "stored.git")
    repo = Repo(tmp_path / "clone", git=False)
    repo.git("clone", "-q", tmp_path / "stored.git", ".")

    assert len(monorepo.planted) == 14
    assert sorted(repo.violations()) == sorted(("layer", *pair) for pair in monorepo.planted)
    assert repo.json("imports", "--unresolved")["imports"] == []
    assert repo.json("cycles")["cycles"]
    assert repo.git("rev-list", "--count", "HEAD") == str(DEPTH + 1)
    assert all(repo.read(path) == text for path, text in monorepo.files.items())
