import json
import shutil

import pytest
import yaml
from install_support import tree
from skill_support import NAMES, SKILLS
from support import Repo

from code_kit.cli.hosts import host_named
from code_kit.cli.install import skills
from code_kit.errors import UserError
from code_kit.index.project import locate

FOLDER = ".claude/skills"
NEXT, STATUS, RECORD = (
    f"{FOLDER}/{name}" for name in ("code-kit-next/SKILL.md", "code-kit-status/SKILL.md", skills.RECORD)
)
ALONE = ("install", "--skills", "--host", "none")


def install(repo, *, remove=False, force=False):
    """The actions that change something, by file, and the notes."""
    (folder,) = skills.skills_folders(locate(str(repo.root)), [host_named("claude")], is_personal=False)
    changes = folder.without_skills() if remove else folder.with_skills(force=force)
    for change in changes:
        change.make()
    return {change.name: change.action for change in changes if change.action != "unchanged"}, folder.notes


@pytest.fixture
def older_version(repo, monkeypatch):
    """Installed, with other texts and one skill more."""
    files = {name: content + b"Old.\n" for name, content in skills.shipped_files().items()}
    with monkeypatch.context() as patch:
        patch.setattr(skills, "shipped_files", lambda: files | {"code-kit-gone/SKILL.md": b"Gone.\n"})
        install(repo)
    return repo


def test_each_host_gets_them_under_names_of_their_own_and_a_second_run_changes_nothing(repo):
    assert "+name: code-kit-next" in repo.run("install", "--skills", "--host", "all", "--dry-run").stdout
    assert tree(repo) == {}
    assert len(repo.run("install", "--skills", "--host", "all").stdout.split(f"Created {NEXT}.")) == 2
    installed = tree(repo)
    for folder in (FOLDER, ".agents/skills"):
        for name in NAMES:
            copy = f"{folder}/code-kit-{name}"
            assert yaml.safe_load(repo.read(f"{copy}/SKILL.md").split("---\n")[1])["name"] == f"code-kit-{name}"
            assert all(f"{copy}/{path.name}" in installed for path in (SKILLS / name).iterdir())
    assert "`code-kit-dispatch`" in repo.read(NEXT)
    assert not any(b"code-kit:" in content for content in installed.values())
    assert {file["action"] for file in repo.json("install", "--skills")["files"]} == {"unchanged"}
    repo.run(*ALONE, "--remove")
    assert tree(repo) == {path: content for path, content in installed.items() if "/skills/" not in path}


def test_an_update_replaces_what_is_unedited_and_names_the_rest(older_version):
    repo, old = older_version, older_version.read(NEXT)
    repo.write({NEXT: "Mine.\n", STATUS: repo.read(STATUS).replace("\n", "\r\n")})
    actions, (note,) = install(repo)
    assert (actions[STATUS], actions[f"{FOLDER}/code-kit-gone/SKILL.md"]) == ("update", "delete")
    assert (repo.read(NEXT), note.startswith(NEXT), "--force" in note) == ("Mine.\n", True, True)
    assert install(repo) == ({}, [note])
    assert install(repo.write({NEXT: old})) == ({NEXT: "update", RECORD: "update"}, [])


def test_a_file_that_was_there_first_is_replaced_only_by_force_and_with_a_backup(repo):
    repo.write({NEXT: "Mine.\n", f"{NEXT}.bak": "Older.\n"})
    assert f"{NEXT} is not as code-kit wrote it" in repo.run(*ALONE).stdout
    assert (install(repo)[0], repo.read(NEXT)) == ({}, "Mine.\n")
    repo.run(*ALONE, "--force")
    assert [repo.read(f"{NEXT}.{end}") for end in ("bak", "bak2")] == ["Older.\n", "Mine.\n"]
    assert repo.read(NEXT).startswith("---\nname: code-kit-next\n")
    assert install(repo, force=True) == ({}, [])
    assert ".claude/settings.json" not in tree(repo)


def test_removing_keeps_what_people_wrote(older_version):
    own = {NEXT: b"Mine.\n", f"{FOLDER}/code-kit-init/notes.md": b"Notes.\n", f"{FOLDER}/deploy/SKILL.md": b"Go.\n"}
    _, (note,) = install(older_version.write(own), remove=True)
    assert (tree(older_version), note.startswith(NEXT)) == (own, True)


def test_other_line_ends_and_a_lost_record_are_no_edit(repo):
    install(repo)
    repo.write({path: content.replace(b"\n", b"\r\n") for path, content in tree(repo).items()})
    assert install(repo) == ({}, [])
    assert install(repo.write({RECORD: None})) == ({RECORD: "create"}, [])


@pytest.mark.parametrize("record", ["", "<<<<<<< HEAD", "[]", json.dumps({"code-kit-next/../../../a.ts": ""})])
def test_a_damaged_record_is_named(repo, record):
    with pytest.raises(UserError, match=f"{RECORD} is damaged"):
        install(repo.write({RECORD: record}))


def test_links_lead_to_one_copy_and_never_out_of_the_repository(repo, tmp_path):
    repo.run("install", "--skills", "--host", "claude", "--host", "codex")
    linked = (repo.root / NEXT).parent
    shutil.rmtree(linked)
    linked.symlink_to(repo.root / ".agents/skills/code-kit-next")
    repo.run("install", "--skills", "--remove")
    assert tree(repo) == {}
    linked.unlink()
    linked.symlink_to(tmp_path)
    with pytest.raises(UserError, match="outside the repository"):
        install(repo)


def test_personal_copies_leave_the_project_alone(repo, tmp_path):
    home = Repo(tmp_path / "home", git=False)
    env = {"HOME": str(home.root), "CLAUDE_CONFIG_DIR": str(home.root / "claude")}
    repo.run("install", "--skills", "--user", "--host", "all", env=env)
    folders = {path.partition("/code-kit-")[0] for path in tree(home) if "/skills/" in path}
    assert (folders, tree(repo)) == ({"claude/skills", ".agents/skills"}, {})


def test_it_says_what_would_keep_the_copies_out_of_a_merge(repo):
    repo.configure(lead={"paths": []}).write({".gitignore": ".agents\n", "GEMINI.md": ""})
    shown = repo.run(*ALONE).stdout
    assert 'Add ".agents" to lead.paths' in shown
    assert "git ignores .agents/skills/" in shown
    assert "goes with --skills" in repo.run("install", "--force", code=2).stderr
