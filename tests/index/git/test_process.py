import os
import shutil

import pytest
from hook_support import Agent
from support import CONFIG, Repo
from team_support import LOG, TEAM, team_project

SETTINGS = {
    "log.showSignature": "true",
    "log.showRoot": "false",
    "log.follow": "true",
    "log.diffMerges": "off",
    "log.date": "relative",
    "log.decorate": "full",
    "format.pretty": "fuller",
    "diff.relative": "true",
    "diff.renames": "copies",
    "diff.noprefix": "true",
    "diff.external": "false",
    "diff.orderFile": "missing",
    "i18n.logOutputEncoding": "UTF-16",
    "color.ui": "always",
    "column.ui": "always",
    "status.branch": "true",
    "status.showUntrackedFiles": "no",
    "grep.patternType": "fixed",
    "core.abbrev": "5",
}
PLAN = "### ST-1 Cart\n**Lane:** web\n**Requirements:** CART-1\n"


def sign(repo):
    """Gives the last commit a signature that cannot be checked, of which `git log` may speak all the same."""
    header, _, message = repo.git("cat-file", "commit", "HEAD").partition("\n\n")
    signature = "gpgsig -----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----"
    repo.write({".git/signed": f"{header}\n{signature}\n\n{message}\n"})
    repo.git("reset", "-q", "--soft", repo.git("hash-object", "-w", "-t", "commit", ".git/signed"))


def test_no_git_setting_changes_an_answer(repo):
    shop = Repo(repo.root / "shop", git=False)
    docs = {"plan": "docs/plan.md", "specs": "docs/specs"}
    files = {"docs/plan.md": PLAN, "docs/specs/a.md": "### CART-1 Cart\n", "apps/web/a.ts": ""}
    shop.configure(**TEAM, docs=docs).write(files).commit("ST-1")
    repo.git("switch", "-qc", "work")
    sign(shop.write({"docs/key.pem": "x", "apps/web/b.ts": ""}).commit("ST-1"))
    shop.write({"docs/key.pem": None}).commit().write({"contracts/a.yaml": ""})

    def answers(env):
        lead = Agent(shop)
        assert lead.shell("git add -A && git commit", env=env).is_silent
        logged = "contracts/a.yaml" in shop.read(LOG)
        assert lead.send("stop", env=env).is_silent and not (shop.root / LOG).exists()
        traced = [len(one["requirements"]) for one in shop.json("trace", "apps/web", env=env)]
        return logged, traced, [failure["path"] for failure in shop.json("verify", code=1, env=env)["failures"]]

    for key, value in SETTINGS.items():
        repo.git("config", key, value)
    assert answers({"GIT_ICASE_PATHSPECS": "1"}) == (True, [1, 1], ["docs/key.pem"])


@pytest.mark.parametrize("arguments", [["baseline", "--at", "HEAD"], ["verify"], ["affected"], ["verify", "--staged"]])
def test_a_repository_of_another_owner_is_named_as_the_cause(layered, arguments):
    env = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    done = layered.run(*arguments, env=env, code=None)
    if not done.returncode:
        pytest.skip("This git does not check who owns a repository.")
    assert done.returncode == 2 and f"safe.directory {layered.root}" in done.stderr


def test_the_hook_does_not_pass_what_git_would_not_show(repo):
    lead = Agent(team_project(repo).write({".git/config": "[oops", CONFIG: repo.read(CONFIG) + "\n"}))
    for reply in (lead.shell("git commit -am x"), lead.shell("git switch - && git merge x"), lead.send("stop")):
        assert "not checked: git will not open this repository: bad config line" in reply.notice


def test_a_git_that_is_too_old_is_named_as_the_cause(layered, tmp_path):
    stand_in = tmp_path / "git"
    cases = "*version) echo git version 2.29.2;; *--end-of-options*) exit 1;;"
    stand_in.write_text(f'#!/bin/sh\ncase "$*" in {cases} *) exec {shutil.which("git")} "$@";; esac\n')
    stand_in.chmod(0o755)
    done = layered.run("verify", env={"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}, code=2)
    assert "needs git 2.30 or later, and the PATH has git version 2.29.2" in done.stderr
