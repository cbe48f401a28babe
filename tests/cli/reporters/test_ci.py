import json

import pytest

from code_kit.cli.reporters.line_hash import line_hash

BAD = "import '../db/client';\n"


def test_sarif_has_what_code_scanning_requires(layered):
    layered.write({"src/ui/a.ts": "// A page.\n" + BAD, "src/ui/b.ts": "import 'x';".encode("utf-16")}).commit()
    layered.write({"src/ui/a.ts": "changed since"})
    (run,) = json.loads(layered.run("verify", "--at", "HEAD", "--format", "sarif", code=1).stdout)["runs"]
    layer, unreadable = run["tool"]["driver"]["rules"]
    assert "layer" in layer["fullDescription"]["text"] and "code-kit verify" in layer["help"]["text"]
    assert unreadable["fullDescription"]["text"] and unreadable["help"]["text"]
    hashes = [result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]]
    assert len(set(hashes)) == 2 and hashes[0] == line_hash(BAD.encode(), 1)


@pytest.mark.parametrize(
    ("content", "line", "expected"),
    [
        (b"", 1, "c129715d7a2bc9a3:1"),
        (b" a\nb\n  \t\tc\n d", 2, "54703d4cd895b18:1"),
        (b"a\r\nb\rc\r\nd", 2, "54703d4cd895b18:1"),
        (b"Lorem ipsum dolor sit amet.\n" * 10, 3, "a7f2ff13bc495cf2:3"),
    ],
)
def test_a_line_hash_is_the_one_that_github_computes(content, line, expected):
    """The expected values are those of the tests of github/codeql-action."""
    assert line_hash(content, line) == expected


def job_summary(repo, path, code=1):
    repo.run("verify", "--format", "github", code=code, env={"GITHUB_STEP_SUMMARY": str(path)})
    return path.read_text("utf-8")


def test_the_job_summary_lists_every_finding_as_plain_text(layered, tmp_path):
    assert "code-kit: passed" in job_summary(layered, tmp_path / "passed", code=0)
    layered.write({f"src/ui/p{n}.ts": BAD for n in range(15)} | {"src/ui/a\n```\r# <b>.ts": BAD})
    summary = job_summary(layered, tmp_path / "failed")
    assert summary.count("imports ../db/client") == 16
    assert [line for line in summary.splitlines() if line and not line.startswith("    ")] == ["### code-kit: failed"]


def test_the_job_summary_keeps_what_the_step_wrote_and_stays_within_the_limit(layered, tmp_path):
    earlier = "x" * (2**20 - 3000)
    (tmp_path / "summary").write_text(earlier)
    summary = job_summary(layered.write({f"src/ui/p{n}.ts": BAD for n in range(30)}), tmp_path / "summary")
    shown = summary.count("imports ../db/client")
    assert summary.startswith(earlier) and len(summary.encode()) <= 2**20
    assert shown and f"{30 - shown} more findings did not fit" in summary


def test_a_job_summary_that_cannot_be_written_leaves_the_verdict(layered, tmp_path):
    done = layered.run("verify", "--format", "github", env={"GITHUB_STEP_SUMMARY": str(tmp_path)})
    assert "job summary could not be written" in done.stderr
