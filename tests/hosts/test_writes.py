import pytest
from hosts.drivers import DRIVERS

ORDER, NEW = "src/domain/order.ts", "src/domain/new.ts"
BAD = "import '../db/client';\n"
REASON = "imports ../db/client (db), but domain may import no other layer."
SED = f"""sed -i "1i import '../db/client';" {ORDER}; echo "output $((6 * 7))\""""
every_kind_of_tool = pytest.mark.parametrize("host", DRIVERS, indirect=True)


@every_kind_of_tool
def test_a_violating_write_edit_and_heredoc_are_refused_and_a_legal_write_passes(host):
    before = host.repo.read(ORDER)
    start, write, _, edit, heredoc, legal, warned = host.run(
        host.write(NEW, BAD),
        host.read(ORDER),
        host.edit(ORDER, "export const", BAD + "export const"),
        host.shell(f"cat >> {ORDER} <<'EOF'\n{BAD}EOF"),
        host.write("src/ui/new.ts", "import '../domain/order';\n"),
        host.write("src/legacy/new.ts", BAD),
    ).heard
    assert "Layer db (src/db/**) may import only domain." in start
    assert "code-kit trace PATH" in start
    assert all("code-kit refused this write" in heard and REASON in heard for heard in (write, edit, heredoc))
    assert (host.exists(NEW), host.repo.read(ORDER)) == (False, before)
    assert "code-kit" not in legal
    assert host.exists("src/ui/new.ts")
    assert warned.count("code-kit warns") >= 1
    assert "legacy may import no other layer" in warned
    assert host.exists("src/legacy/new.ts")


@every_kind_of_tool
def test_sed_is_reported_beside_its_output_and_blocks_the_stop_until_it_is_undone(host):
    run = host.run(host.shell(SED), None, host.shell(f"sed -i 1d {ORDER}"))
    _, after, stop, _ = run.heard
    assert REASON in after
    assert "output 42" in after
    assert "Script failed" not in after
    assert "must be fixed before finishing" in stop
    assert "not checked" not in "".join(run.heard) + run.shown


def test_a_command_that_fails_is_checked_too(host):
    assert REASON in host.run(host.shell(f"{SED}; exit 3")).heard[1]


@pytest.mark.parametrize("host", ["gemini"], indirect=True)
def test_a_path_that_the_host_corrects_is_judged_where_it_leads(host):
    before = host.repo.read(ORDER)
    run = host.run(
        host.edit("order.ts", "export const", BAD + "export const"),
        host.write(f"@{NEW}", BAD),
        host.edit("order.ts", "= 1", "= 2"),
    )
    assert all("code-kit refused this write" in heard for heard in run.heard[1:3])
    assert (host.exists(NEW), host.repo.read(ORDER)) == (False, before.replace("1", "2"))
