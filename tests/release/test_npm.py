"""The npm tarballs, installed offline and without scripts on a PATH that has no Python."""

import contextlib
import functools
import http.server
import json
import os
import re
import shutil
import tarfile
import threading
from pathlib import Path

import pytest
import tree_sitter_language_pack
import yaml
from hook_support import Agent, Reply
from install_support import only_on_path
from npm_support import TARBALLS, NpmProject, needs_tarballs
from support import LAYERS

import code_kit
from benchmarks.language_client import LanguageClient
from release.libraries import GRAMMARS
from release.npm_packages import PLATFORMS, main_package, pack

PACKAGE = Path(code_kit.__path__[0])
VIOLATION = {"src/domain/order.ts": "import '../db/client';\n", "src/db/client.ts": "export const client = 1;\n"}


@pytest.fixture(scope="module", params=["npm", "pnpm"])
def installed(request, tmp_path_factory):
    project = NpmProject(tmp_path_factory.mktemp(request.param).resolve()).add(request.param, *TARBALLS)
    return project.configure(layers=LAYERS).write(VIOLATION).commit()


@pytest.fixture
def project(installed):
    yield installed
    installed.git("checkout", "-q", ".")
    installed.git("clean", "-qfd")


def platform_tarball():
    return max(TARBALLS, key=lambda path: path.stat().st_size)


def test_every_grammar_that_the_code_names_is_bundled():
    known = {path.name.partition(".")[0] for path in Path(tree_sitter_language_pack.__path__[0], "bindings").iterdir()}
    lines = (line for path in PACKAGE.rglob("*.py") for line in path.read_text("utf-8").splitlines())
    named = {
        word for line in lines if re.search(r"\bparse\(|\bgrammar\b", line) for word in re.findall(r'"(\w+)"', line)
    }
    assert named & known == set(GRAMMARS)


def test_without_a_scope_no_package_is_looked_up_or_can_be_published(tmp_path):
    manifest = json.loads((main_package(tmp_path, "") / "package.json").read_text())
    assert manifest["private"] and not [key for key in manifest if key.lower().endswith(("dependencies", "scripts"))]


@needs_tarballs
def test_the_package_is_small_and_holds_our_code_and_the_licences():
    assert sum(path.stat().st_size for path in TARBALLS) < 40e6
    with tarfile.open(platform_tarball()) as archive:
        files = {it.name: archive.extractfile(it).read() for it in archive if it.name.endswith((".py", ".txt"))}
    for path in PACKAGE.rglob("*.py"):
        assert files[f"package/lib/site/code_kit/{path.relative_to(PACKAGE)}"] == path.read_bytes()
    listed = re.findall(r"=\n(\S+) \d", files["package/THIRD-PARTY-LICENSES.txt"].decode())
    assert {"python", "libsqlite", "networkx", "jsonschema_rs", "tree-sitter-typescript"} <= set(listed)


@needs_tarballs
def test_npx_runs_it_and_passes_on_input_and_exit_code(project):
    project.start("sh", "-c", "command -v python3 || command -v python || command -v code-kit || exit 7", code=7)
    assert "imports ../db/client (db)" in project.start("npx", "code-kit", "baseline").stdout
    project.start("npx", "code-kit", "precheck", "src/ui/a.ts", stdin="import '../db/client';", code=1)


@needs_tarballs
def test_each_library_and_grammar_loads(project):
    project.configure(layers=LAYERS, cycles={}, forbid=[{"name": "slow", "from": "regex:^(s+r+c+)+/", "to": "src/db"}])
    project.write({"src/db/client.ts": "import '../domain/order';\nimport 'b';\n"})
    project.write(
        {"src/ui/a.tsx": "const a = <p>{require('../db/client')}</p>;", "pnpm-workspace.yaml": "packages: [b]"}
    )
    project.write({"b/package.json": {"name": "b", "version": "1.0.0"}, "b/index.ts": ""})
    assert {found[0] for found in project.violations()} == {"layer", "cycle", "forbid"}
    assert "src/domain/order.ts" in project.run("cycles").stdout
    assert "b/index.ts" in project.run("sql", "select * from imports").stdout
    assert "order.ts" in project.run("graph", "--format", "html").stdout
    script = {"command": "cat > src/ui/b.ts <<E\nimport '../db/client';\nE"}
    assert "may import only" in Agent(project).send("before", "Bash", script).refusal
    commands = re.findall(r"(?m)^  ([a-z]+)  ", project.run("--help").stdout)  # The help imports each.
    assert set(commands) == {path.stem for path in PACKAGE.glob("cli/commands/[a-z]*.py")}


@needs_tarballs
def test_the_users_python_settings_change_nothing_and_reach_their_commands_as_they_are(project, tmp_path):
    trap = dict.fromkeys(("json.py", "sitecustomize.py", "click.py", "multiprocessing.py"), "raise SystemExit(9)")
    project.write(trap)
    env = dict.fromkeys(("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "PYTHONPLATLIBDIR"), str(project.root))
    env |= {"PYTHONEXECUTABLE": str(tmp_path / "python"), "PYTHONINSPECT": "1", "PYTHONVERBOSE": "1"}
    env |= {"PYTHONMALLOC": "wrong", "PYTHONIOENCODING": "utf-16", "LANG": "C.UTF-8"}
    check = {"name": "env", "run": "env > seen.txt", "files": ["**"]}
    slow = {"name": "slow", "from": "regex:^(s+r+c+)+/", "to": "src/db"}  # It is matched in a child process.
    project.configure(layers=LAYERS, forbid=[slow], lead={"paths": ["**"]}, checks=[check])
    done = project.run("verify", "--base", "main", env=env, code=1)
    assert "slow" in done.stdout and "import _frozen" not in done.stderr
    seen = dict(line.split("=", 1) for line in project.read("seen.txt").splitlines())
    assert {name: seen[name] for name in seen if re.match("PYTHON|LANG|LC_|LD_|DYLD_", name)} == env
    assert seen["PATH"] == project.env["PATH"]


@needs_tarballs
def test_parser_processes_start_when_they_are_spawned(project):
    """The hook has a thread, as does the language server."""
    project.write({f"src/ui/{number}.ts": f"export const a = {number};" for number in range(900)})
    project.write({"multiprocessing.py": "raise SystemExit(9)"})
    folder = Path(project.root, "node_modules", f"{platform_tarball().name.rpartition('-')[0]}")
    spawning = "import multiprocessing as it; it.set_start_method('spawn'); from code_kit.__main__ import main; main()"
    done = project.start(folder / "bin/python", "-I", "-B", "-c", spawning, "index", "--json", "--rebuild")
    assert json.loads(done.stdout)["parsed"] == 902


@needs_tarballs
def test_the_index_survives_a_reinstall_but_not_another_grammar(tmp_path):
    project = NpmProject(tmp_path.resolve()).add("npm", *TARBALLS).write(VIOLATION)
    before = sorted((project.root / "node_modules").rglob("*"))
    assert project.json("index")["parsed"] == 2
    assert sorted((project.root / "node_modules").rglob("*")) == before
    project.start("npm", "ci")
    assert project.json("index")["parsed"] == 0
    (pack_info,) = project.root.glob("node_modules/*/lib/site/tree_sitter_language_pack-*")
    pack_info.rename(pack_info.with_name("tree_sitter_language_pack-0.99.dist-info"))
    assert project.json("index")["parsed"] == 2


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed.")
def test_a_missing_platform_package_is_named(tmp_path):
    project = NpmProject(tmp_path.resolve()).add("npm", pack(main_package(tmp_path, ""), tmp_path))
    assert re.search(r"is not installed. Add code-kit-\w+-\w+-[\d.]+tgz", project.run("baseline", code=2).stderr)


def packages_for_all_platforms(work, scope):
    """The main one, and stand-ins that only say which platform they are for."""
    packages = [main_package(work, scope)]
    for system in PLATFORMS:
        packages.append(folder := work / system)
        (folder / "bin").mkdir(parents=True)
        (folder / "bin/python").write_text(f"#!/bin/sh\necho {system}\n")
        (folder / "start.py").touch()
        fields = {"name": f"{scope}/code-kit-{system}".lstrip("/"), "version": code_kit.__version__}
        fields |= dict(zip(("os", "cpu"), ([part] for part in system.split("-")), strict=True))
        (folder / "package.json").write_text(json.dumps(fields))
    return packages


@needs_tarballs
@pytest.mark.parametrize("manager", ["npm", "pnpm"])
def test_with_the_tarballs_of_all_platforms_this_ones_starts_without_node(tmp_path, manager):
    main, *others = (pack(package, tmp_path) for package in packages_for_all_platforms(tmp_path, ""))
    project = NpmProject(tmp_path.resolve()).add(manager, main)
    project.start(manager, "add", "--save-optional", *others)
    system = project.start("node", "-p", "`${process.platform}-${process.arch}`").stdout
    (tmp_path / "programs/node").unlink()
    assert project.run().stdout == system


@pytest.fixture
def registry(tmp_path):
    """Serves the packages under the scope @acme."""
    served = tmp_path / "registry"
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=served)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        packages = packages_for_all_platforms(tmp_path, "@acme")
        (served / "@acme").mkdir(parents=True)
        for package in packages:
            manifest = json.loads((package / "package.json").read_text())
            manifest["dist"] = {"tarball": f"{url}/{pack(package, served).name}"}
            versions = {"versions": {manifest["version"]: manifest}, "dist-tags": {"latest": manifest["version"]}}
            (served / manifest["name"]).write_text(json.dumps({"name": manifest["name"]} | versions))
        threading.Thread(target=server.serve_forever).start()
        yield url
        server.shutdown()


@needs_tarballs
@pytest.mark.parametrize("manager", ["npm", "pnpm"])
def test_from_a_scope_one_install_brings_this_platforms_package(tmp_path, registry, manager):
    project = NpmProject(tmp_path.resolve(), registry).add(manager, "code-kit@npm:@acme/code-kit")
    system = project.start("node", "-p", "`${process.platform}-${process.arch}`").stdout
    assert project.start("npx", "code-kit").stdout == system
    assert project.run(env={"PATH": ""}).stdout == system


@needs_tarballs
def test_the_installed_hook_refuses_without_node(project):
    assert "not on the PATH here" not in project.run("install", "--host", "all").stdout
    write = {"file_path": str(project.root / "src/ui/a.ts"), "content": "import '../db/client';"}
    payload = json.dumps(Agent(project).payload("before", "Write", write))
    env = only_on_path(project.root / "programs", code_kit=False) | {"CLAUDE_PROJECT_DIR": str(project.root)}
    done = project.start("sh", "-c", project.hook_line(), stdin=payload, cwd="src", env=env)
    assert "may import only" in Reply(done).refusal
    assert project.run("doctor").stdout.count("hooks answer") == 5


@needs_tarballs
def test_a_hook_message_that_names_a_command_says_how_to_run_it(project):
    project.run("install", "--host", "claude")
    env = os.environ | {"CLAUDE_PROJECT_DIR": str(project.root)}
    write = {"file_path": str(project.root / "src/ui/a.ts"), "content": "import '../db/client';"}
    start, refusal = (
        project.start("sh", "-c", project.hook_line(), stdin=json.dumps(payload), env=env).stdout
        for payload in (Agent(project).payload("start"), Agent(project).payload("before", "Write", write))
    )
    assert "code-kit trace" in start
    assert "put `npx` before" in start
    assert "npx" not in refusal


@needs_tarballs
def test_the_workflow_installs_and_runs_the_projects_copy(project, tmp_path):
    project.run("install", "--host", "none", "--workflow")
    steps = yaml.safe_load(project.read(".github/workflows/code-kit.yml"))["jobs"]["code-kit"]["steps"]
    shutil.rmtree(project.root / "node_modules")
    install = steps[2]["run"].replace("npx --yes corepack ", "")  # That would download pnpm.
    project.start("bash", "-ec", install, env={"GITHUB_PATH": str(tmp_path / "path")})
    project.git("update-ref", "refs/remotes/origin/main", "HEAD")
    path = (tmp_path / "path").read_text().strip() + ":" + project.env["PATH"]
    env = {"PATH": path, "GITHUB_BASE_REF": "main", "GITHUB_HEAD_REF": "work"}
    assert "::error" in project.start("bash", "-ec", steps[3]["run"], env=env, code=1).stdout


@needs_tarballs
def test_the_language_server_runs(project):
    client = LanguageClient([project.root / "node_modules/.bin/code-kit", "lsp"], project.root, project.env)
    with contextlib.closing(client):
        assert client.diagnostics(client.open(project.root / "src/ui/a.ts", "import '../db/client';"), bool)
