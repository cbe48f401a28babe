import pytest
from question_support import importing
from support import Repo

SOURCES = ["app/main.test.ts", "app/main.ts", "lib/index.ts", "lib/store.ts", "solo/x.ts"]


@pytest.fixture
def mono(repo):
    files = {
        "package.json": {"name": "root", "workspaces": ["*"]},
        "yarn.lock": "",
        "README.md": "",
        "config/package.json": {"name": "@x/config"},
        "config/strict.json": {},
        "config/base.json": {"extends": "./strict"},
        "lib/package.json": {"name": "@x/lib", "main": "index.ts"},
        "lib/tsconfig.json": {"extends": "@x/config/base.json"},
        "lib/index.ts": importing("./store"),
        "lib/store.ts": "",
        "app/package.json": {"name": "@x/app"},
        "app/tsconfig.json": {},
        "app/tsconfig.test.json": {"include": ["*.test.ts"]},
        "app/main.ts": importing("@x/lib"),
        "app/main.test.ts": importing("./main"),
        "solo/package.json": {"name": "solo"},
        "solo/x.ts": "",
    }
    return repo.write(files).commit()


def sources(repo, *arguments, **options):
    return [path for path in repo.run("affected", *arguments, **options).stdout.splitlines() if path.endswith(".ts")]


def test_the_changed_file_and_its_importers_at_any_remove(mono):
    assert mono.json("affected", "lib/store.ts") == {
        "files": SOURCES[:4],
        "packages": ["@x/app", "@x/lib"],
        "deleted": [],
    }
    assert mono.run("affected", "app", "--packages").stdout == "@x/app\n"


@pytest.mark.parametrize(
    ("changed", "expected"),
    [
        ("README.md", []),
        ("yarn.lock", SOURCES),
        ("lib/package.json", SOURCES[:4]),
        ("app/tsconfig.json", SOURCES[:2]),
        ("app/tsconfig.test.json", SOURCES[:1]),
        ("config/strict.json", SOURCES[:4]),
    ],
)
def test_settings_affect_the_files_that_they_govern(mono, changed, expected):
    assert sources(mono, changed) == expected


@pytest.mark.parametrize("deleted", ["lib/tsconfig.json", "config/strict.json", "lib/package.json"])
def test_deleted_settings_affect_what_they_governed(mono, deleted):
    mono.write({deleted: None})
    assert sources(mono) == sources(mono, deleted) == SOURCES[:4]


def test_renaming_a_package_affects_those_that_imported_it(mono):
    mono.write({"lib/package.json": {"name": "@x/other", "main": "index.ts"}})
    assert sources(mono) == SOURCES[:4]


def test_a_deleted_file_affects_importers_that_now_resolve_elsewhere(mono):
    mono.write({"lib/store/index.ts": ""}).commit().write({"lib/store.ts": None})
    expected = {"files": SOURCES[:3], "packages": ["@x/app", "@x/lib"], "deleted": ["lib/store.ts"]}
    assert mono.json("affected") == mono.json("affected", "lib/store.ts") == expected
    mono.commit().commit()
    assert mono.json("affected", "lib/store.ts") == expected


def test_since_compares_the_merge_base_with_the_working_tree(mono):
    mono.git("branch", "work")
    mono.write({"solo/x.ts": "// Only on main."}).commit()
    mono.git("switch", "-q", "work")
    mono.git("mv", "app/main.ts", "app/start.ts")
    mono.commit().write({"lib/untracked.ts": ""})
    assert sources(mono, "--since", "main") == ["app/main.test.ts", "app/start.ts", "lib/untracked.ts"]
    assert sources(mono, "--since", "main", "--at", "HEAD") == ["app/main.test.ts", "app/start.ts"]
    assert sources(mono) == ["lib/untracked.ts"]


def test_the_filter_picks_tests_and_warns_if_it_never_could(mono):
    assert sources(mono, "lib/store.ts", "--filter", "**/*.test.ts") == ["app/main.test.ts"]
    assert "starts at the root" in mono.run("affected", "lib", "--filter", "*.test.ts").stderr


def test_plain_output_is_fit_for_xargs(repo):
    repo.write({"--odd.ts": "", "src/a b\n.ts": importing("../--odd")})
    assert repo.run("affected", "-0").stdout == "./--odd.ts\0src/a b\n.ts\0"
    assert repo.run("affected", "-0", "--relative", cwd="src").stdout == "../--odd.ts\0a b\n.ts\0"
    assert repo.commit().run("affected").stdout == ""


def test_a_root_below_the_top_is_affected_by_what_lies_above(mono):
    mono.write({"app/.claude/code-kit.json": {"version": 1}}).commit().write({"yarn.lock": "new"})
    assert mono.json("affected", cwd="app") == {
        "files": ["main.test.ts", "main.ts"],
        "packages": ["@x/app"],
        "deleted": [],
    }


def test_what_is_unknown_is_refused(mono):
    assert 'Did you mean "lib/store.ts"?' in mono.run("affected", "lib/stroe.ts", code=2).stderr
    assert "nowhere" in mono.run("affected", "--since", "nowhere", code=2).stderr
    assert "--since" in mono.run("affected", "--at", "HEAD", code=2).stderr


def test_outside_git_paths_work_and_a_missing_file_is_known_by_its_importers(tmp_path):
    plain = Repo(tmp_path / "plain", git=False).write({"a.ts": importing("./gone")})
    assert sources(plain, "gone.ts") == ["a.ts"]
    assert "name what changed" in plain.run("affected", code=2).stderr


def test_it_says_what_it_assumed_and_what_it_could_not_follow(mono):
    mono.write({"solo/x.ts": "import(name)"}).commit().write({"lib/rates.csv": ""})
    told = mono.run("affected").stderr
    assert "lib/rates.csv affects all of the package in lib, because nothing imports it." in told
    assert "Not followed: 1 import" in told
    assert mono.json("affected")["assumed"] == [
        {"path": "lib/rates.csv", "reason": "nothing imports it", "folder": "lib", "onlyTests": False}
    ]


def test_a_submodule_bump_affects_its_importers(mono, tmp_path):
    library = Repo(tmp_path / "library").write({"index.js": ""}).commit()
    mono.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", library.root, "vendor/lib")
    mono.write({"solo/x.ts": importing("../vendor/lib")}).commit()
    assert sources(mono) == []
    Repo(mono.root / "vendor/lib", git=False).commit()
    assert mono.json("affected")["deleted"] == []
    assert sources(mono) == sources(mono, "vendor/lib") == ["solo/x.ts"]
    assert sources(mono.commit(), "--since", "HEAD~", "--at", "HEAD") == ["solo/x.ts"]
