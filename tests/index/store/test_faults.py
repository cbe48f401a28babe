"""Whatever happens to the index or to a process, the next answer is right."""

import json
import os
import random
import resource
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hook_support import Agent
from support import BASELINE, EXECUTABLE, Repo

ORDER = "src/domain/order.ts"
BAD = "import '../db/client';\n"
FOUND = [("layer", ORDER, "src/db/client.ts")]
needs_pool = pytest.mark.skipif(sys.platform != "linux" or os.cpu_count() == 1, reason="watches a pool through /proc")


@pytest.fixture
def large(layered):
    """Enough files for a pool of parsers, and one violation."""
    files = {f"src/ui/file{n}.ts": f"import './file{n + 1}';\nimport '../domain/order';\n" for n in range(600)}
    return layered.write(files | {ORDER: BAD}).commit()


def index_of(repo):
    return next((repo.root / ".git/code-kit").glob("*.sqlite"))


def program_with(method, folder):
    """code-kit as it runs where that is Python's way to start a process."""
    start = f"if __name__ == '__main__':\n    multiprocessing.set_start_method({method!r})\n    main()\n"
    (folder / "program.py").write_text(f"import multiprocessing\nfrom code_kit.__main__ import main\n{start}")
    return [sys.executable, folder / "program.py"]


def start(repo, *arguments, program=(EXECUTABLE,), **options):
    pipe = subprocess.PIPE
    return subprocess.Popen(
        [*program, *arguments], cwd=repo.root, stdout=pipe, stderr=pipe, start_new_session=True, **options
    )


def other_format(data):
    return data[:60] + (999).to_bytes(4) + data[64:]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-100],
        lambda data: data[: 16384 * 8],
        lambda data: b"",
        lambda data: random.Random(0).randbytes(len(data)),
        lambda data: data[:16384] + bytes(len(data) - 16384),
        other_format,
    ],
)
def test_a_damaged_index_is_rebuilt(large, damage):
    large.run("index")
    index_of(large).write_bytes(damage(index_of(large).read_bytes()))
    assert large.violations() == FOUND
    assert large.json("index")["parsed"] == 0


def test_a_damaged_copy_of_gits_index_is_dropped(layered):
    layered.write({ORDER: BAD}).run("index")
    next((layered.root / ".git/code-kit/git-index").iterdir()).write_bytes(b"garbage")
    assert layered.violations() == FOUND


def test_a_cache_folder_that_cannot_be_made(large):
    assert large.violations(env={"CODE_KIT_CACHE_DIR": str(large.root / ORDER / "cache")}) == FOUND


@pytest.mark.parametrize("room", [0, 100_000])
def test_a_full_disk(large, room):
    def fill():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    output, errors = start(large, "baseline", "--json", preexec_fn=fill).communicate()
    assert [found["from"] for found in json.loads(output)["violations"]] == [ORDER], errors
    assert large.violations() == FOUND


@pytest.mark.stress
def test_a_writer_that_holds_the_lock_stops_nobody(large):
    large.run("index")
    writer = sqlite3.connect(index_of(large), isolation_level=None)
    writer.executescript("BEGIN IMMEDIATE; DELETE FROM parsed; DELETE FROM stored_imports")
    large.write({"src/ui/file0.ts": BAD})
    assert len(large.violations()) == 2
    assert Agent(large).send("stop").refusal


@pytest.mark.stress
def test_many_processes_over_several_worktrees_while_files_change(large, tmp_path):
    worktrees = [Repo(tmp_path / f"worktree{n}", git=False) for n in range(4)]
    for worktree in worktrees:
        large.git("worktree", "add", "-q", "--detach", worktree.root)

    def work(number):
        worktree, own = worktrees[number % 4], f"src/domain/own{number}.ts"
        for is_bad in (True, False):
            worktree.write({own: BAD * is_bad} | {f"src/ui/new{number}-{n}.ts": f"// {is_bad} {n}" for n in range(25)})
            sources = [found[1] for found in worktree.violations(("baseline", "verify")[number // 4 % 2], code=None)]
            assert ORDER in sources
            assert (own in sources) == is_bad
            assert bool(Agent(worktree).write(own, BAD).refusal) != is_bad

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(work, range(16)))


@pytest.mark.stress
def test_a_kill_at_any_moment_leaves_the_index_right_and_the_baseline_whole(large):
    began = time.monotonic()
    large.run("baseline", "--write")
    duration = time.monotonic() - began
    new = large.read(BASELINE)
    fixed = {"rule": "layer", "from": ORDER, "to": "src/ui/page.ts", "typeOnly": False}
    old = json.dumps({"version": 1, "violations": [*json.loads(new)["violations"], fixed]})
    moments = random.Random(0)
    for attempt in range(int(os.environ.get("KILLS", 8))):
        large.write({BASELINE: old} | {f"src/ui/file{n}.ts": f"// {attempt} {n}" for n in range(450)})
        process = start(large, *moments.choice([("baseline", "--write"), ("index", "--rebuild")]))
        time.sleep(moments.uniform(0.2, 1.1) * duration)
        process.kill()
        process.communicate(timeout=60)  # The pipes close only when the parsers have left too.
        assert large.read(BASELINE) in (old, new)
        assert [(found["from"], found["baselined"]) for found in large.json("baseline")["violations"]] == [
            (ORDER, True)
        ]


def parsers_of(process):
    """Waits for the pool to start."""
    while process.poll() is None:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        if parsers := [int(child) for child in children if is_parser(child)]:
            time.sleep(0.05)
            return parsers
    raise AssertionError("no parser was seen")


def is_parser(process_id):
    try:
        return (
            len(os.listdir(f"/proc/{process_id}/task")) > 1
            and b"python" in Path(f"/proc/{process_id}/cmdline").read_bytes()
        )
    except OSError:
        return False


@pytest.fixture
def slow(layered):
    body = "const a = [1, 2, 3].map((b) => b + 1);\n" * 500
    return layered.write({f"src/ui/file{n}.ts": f"{body}import('./{n}');" for n in range(500)})


@needs_pool
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_dead_parser_is_an_error(slow, tmp_path, method):
    process = start(slow, "verify", program=program_with(method, tmp_path))
    os.kill(parsers_of(process)[0], signal.SIGKILL)
    assert b"A parser process died" in process.communicate(timeout=60)[1]
    assert process.returncode == 2


@needs_pool
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_ctrl_c_ends_quietly_and_leaves_no_process(slow, tmp_path, method):
    process = start(slow, "baseline", program=program_with(method, tmp_path))
    parsers_of(process)
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate(timeout=60) == (b"", b"")
    assert process.returncode == 130


def test_a_closed_pipe_ends_quietly(large):
    process = start(large, "imports", "--json")
    process.stdout.close()
    assert process.stderr.read() == b""
    assert process.wait() == 141


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_the_pool_needs_no_fork_runs_no_file_of_the_repository_and_leaves_nothing(large, tmp_path, method):
    large.write({f"{name}.py": "open('ran', 'w').close()" for name in ("signal", "threading", "struct")})
    (tmp_path / "temporary").mkdir()
    done = subprocess.run(
        [*program_with(method, tmp_path), "baseline", "--json"],
        cwd=large.root,
        capture_output=True,
        env=os.environ | {"TMPDIR": str(tmp_path / "temporary")},
    )
    assert [found["from"] for found in json.loads(done.stdout)["violations"]] == [ORDER]
    assert done.stderr == b""
    assert not (large.root / "ran").exists()
    assert not list((tmp_path / "temporary").iterdir())
