import json
import os
import subprocess

import pytest
import yaml
from install_support import only_on_path, tree
from support import LAYERS, Repo

WORKFLOW = ".github/workflows/code-kit.yml"
SOURCE = "git+https://example.com/team/code-kit@v1"
INSTALL = ("install", "--host", "none", "--workflow")


def steps(repo, path=WORKFLOW):
    (job,) = yaml.safe_load(repo.read(path))["jobs"].values()
    return job["steps"]


def source_in(repo):
    return steps(repo)[2]["env"]["CODE_KIT_SOURCE"]


def installed_from(tmp_path, url, **origin):
    """An environment in which the distribution's metadata names an origin."""
    files = {"METADATA": "Name: code-kit\nVersion: 1\n", "direct_url.json": json.dumps({"url": url, **origin})}
    Repo(tmp_path / "site/code_kit-1.dist-info", git=False).write(files)
    return {"PYTHONPATH": str(tmp_path / "site")}


@pytest.mark.parametrize(
    ("event", "base", "head", "ref"),
    [
        ("pull_request", "release/1", "it's/$(odd)", "refs/pull/7/merge"),
        ("merge_group", "", "", "refs/heads/gh-readonly-queue/release/1/pr-7-0123abc"),
    ],
)
def test_the_verify_step_fails_a_pull_request_that_breaks_a_rule(layered, tmp_path, event, base, head, ref):
    layered.run(*INSTALL, "--source", SOURCE)
    assert steps(layered)[0]["with"]["fetch-depth"] == 0
    assert event in yaml.safe_load(layered.read(WORKFLOW))[True]  # YAML reads the key `on` as true.
    assert "${{" not in layered.read(WORKFLOW)
    layered.commit().git("update-ref", "refs/remotes/origin/release/1", "HEAD")
    layered.write({"src/domain/new.ts": "import '../db/client';\n"}).commit()
    env = only_on_path(tmp_path / "bin") | {"GITHUB_BASE_REF": base, "GITHUB_HEAD_REF": head, "GITHUB_REF": ref}
    done = subprocess.run(
        steps(layered)[3]["run"], shell=True, cwd=layered.root, env=os.environ | env, capture_output=True, text=True
    )
    assert done.returncode == 1, done.stderr
    assert "::error file=src/domain/new.ts" in done.stdout


@pytest.mark.parametrize(
    ("url", "more", "expected"),
    [
        ("https://me:secret@example.com/a.git", {}, "git+https://example.com/a.git@abc"),
        ("https://secret@example.com/a", {"subdirectory": "b"}, "git+https://example.com/a@abc#subdirectory=b"),
        ("ssh://git@example.com/a.git", {}, "git+ssh://git@example.com/a.git@abc"),
    ],
)
def test_the_source_is_the_installed_commit_without_credentials(layered, tmp_path, url, more, expected):
    env = installed_from(tmp_path, url, vcs_info={"vcs": "git", "commit_id": "abc"}, **more)
    output = layered.run(*INSTALL, env=env).stdout
    assert source_in(layered) == expected
    assert f"installs code-kit from {expected}" in output
    assert "secret" not in output


@pytest.mark.parametrize("origin", [{"dir_info": {}}, {"vcs_info": {"vcs": "git", "commit_id": "abc"}}])
def test_a_local_copy_needs_a_source(layered, tmp_path, origin):
    before = tree(layered)
    env = installed_from(tmp_path, "file:///home/me/code-kit", **origin)
    assert "--source" in layered.run("install", "--workflow", env=env, code=2).stderr
    assert tree(layered) == before


@pytest.mark.parametrize(
    "source",
    ["code-kit", "code-kit==1.0", "", "https://me:secret@example.com/a.whl", "https://example.com/${{x}}", "../a.whl"],
)
def test_a_name_a_secret_or_a_path_of_this_machine_is_no_source(layered, source):
    layered.write({"../a.whl": ""})
    assert "secret" not in layered.run(*INSTALL, "--source", source, code=2).stderr
    assert WORKFLOW not in tree(layered)


def test_a_subfolder_gets_a_workflow_of_its_own_and_a_wheel_may_be_vendored(repo):
    Repo(repo.root / "my app", git=False).configure(layers=LAYERS).write({"tools/code_kit.whl": ""})
    repo.run(*INSTALL, "--source", "tools/code_kit.whl", cwd="my app")
    _, _, install, verify = steps(repo, ".github/workflows/code-kit-my-app.yml")
    assert install["env"] == {"CODE_KIT_SOURCE": "./my app/tools/code_kit.whl"}
    assert verify["working-directory"] == "my app"


@pytest.mark.parametrize("options", [("--host", "none"), ("--source", SOURCE)])
def test_an_option_that_needs_the_workflow_says_so(layered, options):
    assert "--workflow" in layered.run("install", *options, code=2).stderr


def test_edits_to_the_workflow_are_never_lost(layered):
    layered.run(*INSTALL, "--source", SOURCE)
    original = layered.read(WORKFLOW)
    layered.write({WORKFLOW: original.replace("ubuntu-latest", "self-hosted")})
    layered.run(*INSTALL, "--source", SOURCE + ".1")
    layered.run(*INSTALL, "--remove", code=2)
    assert source_in(layered) == SOURCE + ".1"
    assert "self-hosted" in layered.read(WORKFLOW)
    layered.write({WORKFLOW: "name: Another\n"}).run(*INSTALL, "--source", SOURCE, code=2)
    assert layered.read(WORKFLOW) == "name: Another\n"
    layered.write({WORKFLOW: original}).run(*INSTALL, "--remove")
    assert WORKFLOW not in tree(layered)


def test_a_workflow_from_before_merge_queues_is_brought_up_to_date_unless_it_was_edited(layered):
    layered.run(*INSTALL, "--source", SOURCE)
    current = layered.read(WORKFLOW)
    earlier = current[: current.rindex("run: ")].replace("[pull_request, merge_group]", "pull_request")
    earlier += 'run: code-kit verify --base "origin/$GITHUB_BASE_REF" --branch "$GITHUB_HEAD_REF" --no-checks'
    earlier += " --format github\n"
    earlier = earlier.replace('"3.15"', '"3.12"')
    layered.write({WORKFLOW: earlier}).run(*INSTALL)
    assert layered.read(WORKFLOW) == current
    layered.write({WORKFLOW: earlier.replace("\n", "\r\n")}).run(*INSTALL)
    assert (layered.root / WORKFLOW).read_bytes() == current.replace("\n", "\r\n").encode()
    assert "does not run in a merge queue" in layered.write({WORKFLOW: earlier + "# Ours.\n"}).run(*INSTALL).stdout
    assert layered.read(WORKFLOW) == earlier + "# Ours.\n"
    layered.write({WORKFLOW: earlier}).run(*INSTALL, "--remove")
    assert WORKFLOW not in tree(layered)


@pytest.mark.parametrize("form", ['"{}"', "'{}' # Ours.", '"{}"\n          cache: pip\n      - run: npm ci'])
def test_a_new_source_gets_a_python_that_it_runs_on(layered, form):
    layered.run(*INSTALL, "--source", SOURCE)
    other_job = "  other:\n    steps:\n      - with:\n          python-version: '3.12'\n"
    edited = layered.read(WORKFLOW).replace("jobs:\n", "jobs:\n" + other_job) + other_job
    layered.write({WORKFLOW: edited.replace('"3.15"', form.format("3.12"))}).run(*INSTALL, "--source", SOURCE)
    assert layered.read(WORKFLOW) == edited.replace('"3.15"', form.format("3.15"))


def test_a_workflow_alone_needs_no_agent_restarted(layered):
    assert layered.run(*INSTALL, "--source", "https://example.com/code-kit.git").stdout.endswith(
        "Commit the workflow.\n"
    )
