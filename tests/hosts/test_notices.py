"""What the person must know is shown to them, or else told to the model."""

NEW = "src/domain/new.ts"
BAD = "import '../db/client';\n"


def test_that_a_write_was_not_checked(host):
    run = host.run(lambda _: break_git(host), host.write(NEW, BAD))
    assert host.exists(NEW)
    assert "this was not checked" in run.heard[1] + run.shown


def test_that_the_stop_was_not_checked(host):
    run = host.run(lambda _: break_git(host))
    assert "this was not checked" in "".join(run.heard[1:]) + run.shown
    assert len(run.heard) <= 2


def test_that_the_stop_is_no_longer_blocked(host):
    host.repo.write({"bad.txt": BAD})
    _, _, *stops = host.run(host.shell(f"cp bad.txt {NEW}")).heard
    assert ["no longer blocks" in stop for stop in stops] == [False, False, True]


def test_that_code_kit_is_missing(host):
    host.sandbox.program.unlink()
    run = host.run(host.write(NEW, BAD))
    assert host.exists(NEW)
    assert "code-kit is not on the PATH" in "".join(run.heard) + run.shown


def break_git(host):
    (host.repo.root / ".git/config").write_text("[")
