import sqlite3

from support import Repo

from code_kit.index.graph import where
from code_kit.index.project import locate
from code_kit.index.snapshots.worktree import working_tree
from code_kit.index.store import parse_cache as blobs
from code_kit.index.workspace import ask_once
from code_kit.rules.config.model import NO_RULES


def parsed(repo, *arguments, **options):
    return repo.json("index", *arguments, **options)["parsed"]


def test_nothing_is_parsed_twice(layered, tmp_path):
    assert layered.json("index") == {"files": 3, "parsed": 3, "imports": 2}
    assert parsed(layered) == 0
    layered.git("switch", "-qc", "other")
    layered.write({"src/ui/page.ts": "import './edited';\n"})
    assert parsed(layered) == 1
    assert parsed(layered.commit()) == 0
    for branch in ("main", "other"):
        layered.git("switch", "-q", branch)
        assert parsed(layered) == 0
    layered.git("worktree", "add", "-q", "--detach", tmp_path / "second")
    assert parsed(Repo(tmp_path / "second", git=False)) == 0
    assert parsed(layered, "--at", "main") == 0
    assert parsed(layered, "--rebuild") == 3


def test_baseline_parses_only_what_a_rule_needs(layered):
    layered.write({"docs/guide.mdx": "import '../src/db/client'\n"}).run("baseline")
    assert parsed(layered) == 1


def test_it_works_outside_git(tmp_path):
    files = {
        "a.ts": "import './b';",
        "b.ts": "",
        ".gitignore": "dist/\n",
        "dist/a.js": "",
        "node_modules/x/index.js": "",
    }
    plain = Repo(tmp_path / "plain", git=False).write(files)
    assert plain.json("index") == {"files": 2, "parsed": 2, "imports": 1}
    assert parsed(plain) == 0
    assert {path.name for path in plain.root.iterdir()} == {"a.ts", "b.ts", ".gitignore", "dist", "node_modules"}


def test_the_cache_folder_can_be_chosen(layered, tmp_path):
    elsewhere = {"CODE_KIT_CACHE_DIR": str(tmp_path / "cache")}
    assert [parsed(layered, env=elsewhere) for _ in range(2)] == [3, 0]
    assert not (layered.root / ".git/code-kit").exists()


def test_reading_changes_nothing(layered):
    (layered.root / "src/ui/page.ts").touch()
    before = (layered.root / ".git/index").read_bytes()
    for command in ("baseline", "verify", "imports"):
        layered.run(command)
    assert (layered.root / ".git/index").read_bytes() == before
    assert layered.git("status", "--porcelain", "--ignored") == ""


def test_old_blobs_are_evicted(repo, monkeypatch):
    monkeypatch.setattr(blobs, "_SPARE_BLOBS", 0)
    repo.write({"kept.ts": ""})
    project = locate(repo.root)
    for number in range(30):
        repo.write({"a.ts": f"// {number}"})
        tree = working_tree(project)
        ask_once(project, lambda workspace, tree=tree: workspace.graph(NO_RULES.graph_options, tree).load(where.ALL))
    (path,) = (repo.root / ".git/code-kit").glob("*.sqlite")
    assert sqlite3.connect(path).execute("SELECT count(*) FROM parsed").fetchone()[0] <= 6
    assert parsed(repo) == 0


def test_a_file_that_changes_after_it_is_listed_poisons_nothing(repo):
    repo.write({"a.ts": "import 'listed';"}).commit()
    project = locate(repo.root)
    tree = working_tree(project)
    repo.write({"a.ts": "import 'meanwhile';"})
    ask_once(project, lambda workspace: workspace.graph(NO_RULES.graph_options, tree).load(where.ALL))
    repo.git("checkout", "a.ts")
    assert [found["specifier"] for found in repo.json("imports")["imports"]] == ["listed"]
