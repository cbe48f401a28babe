import pytest
from install_support import only_on_path
from support import BASELINE, CONFIG, LAYERS, Repo

from code_kit.cli.install.ignored import ignored_files_problem
from code_kit.index.project import locate

HOOKS = ".github/hooks/code-kit.json"
PERSONAL = ".claude/settings.local.json"


def follow(project, problem):
    for line in problem.split("\n")[1:]:
        if line.startswith("Add to the end of "):
            file = project.root / line.removeprefix("Add to the end of ").removesuffix(":")
        else:
            file.write_text(f"{file.read_text() if file.exists() else ''}\n{line}")


@pytest.mark.parametrize("folder", [".", "apps/[web]"])
@pytest.mark.parametrize(
    "patterns",
    [
        {".gitignore": ".claude"},
        {".gitignore": ".claude/\n!.claude/code-kit.json\n.github"},
        {".gitignore": "**/.claude/**"},
        {".gitignore": ".*\n!.gitignore\n*.json"},
        {".gitignore": "*\n!.gitignore"},
        {".gitignore": ".claude", "{}/.claude/.gitignore": "*"},
        {".git/info/exclude": ".claude/"},
    ],
)
def test_the_lines_let_in_the_files_that_must_be_committed_and_no_others(repo, folder, patterns):
    project = Repo(repo.root / folder, git=False).write(dict.fromkeys([CONFIG, BASELINE, HOOKS, PERSONAL], "{}"))
    repo.write({path.format(folder): text for path, text in patterns.items()})
    follow(project, ignored_files_problem(locate(project.root), [HOOKS]))
    assert ignored_files_problem(locate(project.root), [HOOKS]) is None
    repo.git("add", "-A")
    assert {path for path in project.git("ls-files").split() if ".json" in path} == {CONFIG, BASELINE, HOOKS}


def test_a_file_that_is_tracked_or_not_there_is_no_problem(layered):
    assert ignored_files_problem(locate(layered.write({".gitignore": ".claude"}).root)) is None


def test_init_install_and_doctor_say_so(repo, tmp_path):
    repo.write(
        {".gitignore": ".claude\n.codex\n.github\n", ".claude/code-kit.draft.json": {"version": 1, "layers": LAYERS}}
    )
    assert f"\n!/{BASELINE}\n" in repo.run("init", "--accept").stdout
    installed = repo.run("install", "--host", "codex", "--workflow", "--source", "https://example.com/a.whl").stdout
    for output in (installed, repo.run("doctor", env=only_on_path(tmp_path / "bin"), code=1).stdout):
        assert f"git ignores {CONFIG}, {BASELINE}, .codex/hooks.json, .github/workflows/code-kit.yml" in output
        assert "\n!/.claude/\n/.claude/*\n" in output


@pytest.mark.parametrize("folder", [".", "apps/web"])
@pytest.mark.parametrize("pattern", ["*.tgz", "vendor"])
def test_the_tarballs_of_the_own_copy_must_be_committed(repo, folder, pattern):
    ours = ["vendor/code-kit-1.0.0.tgz", "vendor/code-kit-linux-x64-1.0.0.tgz"]
    manifest = {
        "devDependencies": {"code-kit": f"file:{ours[0]}", "other": "file:vendor/other.tgz"},
        "optionalDependencies": {"code-kit-linux-x64": f"./{ours[1]}", "code-kit-win32-x64": "file:../outside.tgz"},
    }
    repo.write(dict.fromkeys([*ours, "vendor/other.tgz", "../outside.tgz"], ""))
    repo.write({"package.json": manifest, ".gitignore": pattern})
    project = Repo(repo.root / folder, git=False).write({CONFIG: "{}"})
    follow(project, ignored_files_problem(locate(project.root)))
    repo.git("add", "-A")
    assert repo.git("ls-files", "vendor").split() == ours
