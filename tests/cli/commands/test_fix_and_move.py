import subprocess

from rewriting_support import all_files
from support import EXECUTABLE

TANGLE = {
    "index.ts": "export * from './a';\nexport * from './b';\n",
    "a.ts": "\ufeffimport { b } from '.';\r\nexport const a = b;",
    "b.ts": "export const b = 1;\n",
}


def applied_diff(repo, *arguments):
    """The files once git has applied the diff of a dry run. They are then put back."""
    before = all_files(repo)
    diff = subprocess.run([EXECUTABLE, *arguments, "--dry-run"], cwd=repo.root, capture_output=True, check=True).stdout
    assert all_files(repo) == before
    subprocess.run(["git", "apply", "--index"], cwd=repo.root, input=diff, check=True, capture_output=True)
    after = all_files(repo)
    repo.git("reset", "-q", "--hard")
    return after


def test_fix_does_what_its_dry_run_shows(repo):
    expected = applied_diff(repo.configure(cycles={}).write(TANGLE).commit(), "fix")
    assert repo.json("fix") == {"rewritten": ["a.ts"], "fixed": 2, "remaining": 0, "left": []}
    assert all_files(repo) == expected
    assert repo.run("fix").stdout == "No violations.\n"


def test_move_does_what_its_dry_run_shows(repo):
    expected = applied_diff(repo.write(TANGLE).commit(), "move", "a.ts", 'x "y"/é.ts')
    moved = [{"from": "a.ts", "to": 'x "y"/é.ts'}]
    report = {"moved": moved, "rewritten": ["index.ts", 'x "y"/é.ts'], "left": [], "violations": []}
    assert repo.json("move", "a.ts", 'x "y"/é.ts') == report
    assert all_files(repo) == expected


def test_a_move_that_adds_a_violation_needs_force(layered):
    before = all_files(layered)
    refused = layered.run("move", "order.ts", "../db", cwd="src/domain", code=1).stdout
    assert "src/ui/page.ts:1  imports ../db/order (db)" in refused
    assert all_files(layered) == before
    layered.run("move", "src/domain/order.ts", "src/db", "--force")
    assert layered.violations() == [("layer", "src/ui/page.ts", "src/db/order.ts")]


def test_the_gate_accepts_a_move_that_carried_its_baseline_entry(layered):
    layered.write({"src/ui/page.ts": "import '../db/client';"}).run("baseline", "--write")
    layered.commit().git("checkout", "-qb", "work")
    layered.run("move", "src/ui/page.ts", "src/ui/shop/home.ts")
    layered.commit().run("verify", "--base", "main")
