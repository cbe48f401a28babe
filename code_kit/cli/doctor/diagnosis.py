"""The checks of `doctor`."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from typing import NamedTuple

from code_kit.cli.doctor.sample_calls import SampleCalls
from code_kit.cli.doctor.sample_write import SampleWrite, make_sample_write
from code_kit.cli.hooks.session_folder import last_call
from code_kit.cli.hosts import all_hosts
from code_kit.cli.hosts.host import Host
from code_kit.cli.install.hook_file import HookFile
from code_kit.cli.install.ignored import ignored_files_problem
from code_kit.cli.install.installation import cautions, hook_paths, is_in_use
from code_kit.cli.install.own_copy import LAUNCHER, folders_around, is_installed_in, is_running_from
from code_kit.cli.install.timeouts import Timeouts, timeouts_for
from code_kit.cli.install.workflow import workflow_path
from code_kit.cli.invocation import Invocation
from code_kit.cli.reporters.rules import unmatched_line
from code_kit.cli.reporters.text import totals
from code_kit.errors import UserError
from code_kit.index.project import BASELINE_PATH, CONFIG_PATH, Project
from code_kit.rules.baseline.file import NO_BASELINE, BaselineError, load_baseline
from code_kit.rules.checks.tree import report_on
from code_kit.rules.config.model import NO_RULES, Config
from code_kit.wording import counted

OK, WARNING, PROBLEM = "ok", "warning", "problem"


class Result(NamedTuple):
    subject: str
    status: str
    message: str


def diagnose(invocation: Invocation) -> Iterator[Result]:
    try:
        config = invocation.required_config()
    except UserError as error:
        config = NO_RULES
        yield Result("config", PROBLEM, str(error))
    else:
        yield Result("config", OK, f"{invocation.config_path or CONFIG_PATH} is valid.")
        yield from _tree(invocation, config)
    # The hook reads only the project's own config.
    is_live = config.has_import_rules and not invocation.config_path
    yield from _installation(invocation, config, make_sample_write(invocation.workspace, config) if is_live else None)


def _tree(invocation: Invocation, config: Config) -> Iterator[Result]:
    project, baseline, damage = invocation.project, None, None
    try:
        baseline = load_baseline(project)
    except BaselineError as error:
        damage = str(error)
    report = invocation.ask(lambda graph: report_on(graph, config, baseline or NO_BASELINE, is_abridged=True))
    for glob in report.unchecked.empty_globs:
        yield Result("config", WARNING, unmatched_line(glob, config))
    if damage:
        yield Result("baseline", PROBLEM, damage)
    elif any(violation.blocks for violation in report.violations):
        way_out = "List them with: code-kit baseline" if baseline else "Record them with: code-kit baseline --write"
        yield Result("baseline", WARNING, f"{totals(report)} {way_out}")
    elif report.stale:
        fixed = counted(len(report.stale), "fixed violation")
        yield Result("baseline", WARNING, f"{BASELINE_PATH} lists {fixed}. Run: code-kit baseline --write")
    else:
        yield Result("baseline", OK, totals(report))
    if invocation.workspace.has_index():
        yield Result("index", OK, f"Up to date in {project.cache_dir()}.")
    else:
        way_out = "Set CODE_KIT_CACHE_DIR to a folder that can be written."
        yield Result("index", WARNING, f"{project.cache_dir()} cannot hold it, so each run starts anew. {way_out}")
    yield from (Result("index", WARNING, note.located()) for note in report.unchecked.problems if note.is_unread)


def _installation(invocation: Invocation, config: Config, write: SampleWrite | None) -> Iterator[Result]:
    project = invocation.project
    installed: list[HookFile] = []
    own_copy = next(filter(is_installed_in, folders_around(project)), None)
    if program := os.path.join(own_copy, LAUNCHER) if own_copy else shutil.which("code-kit"):
        yield Result("program", OK, f"The hooks run {program}.")
    else:
        yield Result("program", PROBLEM, "code-kit is not on the PATH, so the hooks check nothing. Add its folder.")
    with tempfile.TemporaryDirectory(prefix="code-kit-doctor-") as scratch:
        samples = SampleCalls(scratch, project.root, write)
        for host in all_hosts():
            files = []
            for path in (*hook_paths(project, host), None):
                try:
                    files.append(HookFile(project, host, path))
                except UserError as error:
                    yield Result(host.name, PROBLEM if path else WARNING, str(error))
            calling = [file for file in files if file.handlers() or file.uses_plugin()]
            for file in files:
                if file.handlers():
                    yield from _hooks(file, timeouts_for(config), samples, _described(write, config))
                elif file.uses_plugin():
                    yield Result(host.name, WARNING, f"{file.name} enables a code-kit plugin, which was not tried.")
                elif is_in_use(project, host) and not file.is_personal and not any(one.is_personal for one in calling):
                    missing = f"{host.title} is in use, but {file.name} has no hooks."
                    yield Result(host.name, WARNING, f"{missing} Run: {file.install_command}")
            if calling or last_call(project, host.name):
                yield _last_call(project, host, is_personal=any(file.is_personal for file in calling))
            installed += calling
    if not installed:
        yield Result("hooks", PROBLEM, "No coding agent's settings call code-kit. Run: code-kit install")
    workflows = [project.relative(path) for path in [workflow_path(project)] if os.path.exists(path)]
    if problem := ignored_files_problem(project, [file.name for file in installed if not file.is_personal] + workflows):
        yield Result("git", PROBLEM, problem)


def _last_call(project: Project, host: Host, *, is_personal: bool) -> Result:
    """A host that does not load the hooks says nothing, so only a real call shows that they are in effect."""
    if when := last_call(project, host.name):
        moment = time.strftime("%Y-%m-%d at %H:%M", time.localtime(when))
        return Result(host.name, OK, f"{host.title} last called the hook here on {moment}.")
    way_out = host.trust_step if host.trusts_each_hook or not is_personal else "Restart it, and try again."
    if not is_personal and not host.trusts_each_hook:
        way_out += f" For hooks that load wherever it is started, run: code-kit install --host {host.name} --user"
    return Result(host.name, WARNING, f"{host.title} has never called the hook here. {way_out}")


def _described(write: SampleWrite | None, config: Config) -> str:
    if not write:
        return "a write in a sample project"
    # A team's rules come first, so the refusal may not be for the import.
    return f"a write to {write.path}" if config.has_lead else f"{write.path} importing {write.specifier}"


def _hooks(file: HookFile, timeouts: Timeouts, samples: SampleCalls, write: str) -> Iterator[Result]:
    """Runs only the lines that this code-kit writes: a settings file may come from anyone, and so may node_modules."""
    host = file.host
    may_try = not file.own_copy or is_running_from(file.own_copy)
    if not may_try:
        untried = f"{file.name} runs the project's own copy, which was not tried."
        yield Result(host.name, WARNING, f"{untried} If you trust it, run: npx code-kit doctor")
    failures: dict[str, list[str]] = {}
    passed = []
    for hook in file.wanted_hooks(timeouts):
        found = file.handlers(hook.event)
        ours = [handler for handler in found if handler.is_ours]
        if not found or len(ours) > 1 or any(file.outdated_fields(handler, hook) for handler in ours):
            failure = f"{'out of date' if found else 'missing'}. Run: {file.install_command}"
            failures.setdefault(failure, []).append(hook.event)
        elif not may_try:
            continue
        elif ours and (outcome := samples.failure(host, hook, file.folder)):
            failures.setdefault(outcome, []).append(hook.event)
        elif ours:
            passed.append(hook.event)
    for failure, events in failures.items():
        yield Result(host.name, PROBLEM, f"{file.name}, {', '.join(events)}: {failure}")
    if len(passed) == len(host.events):
        yield Result(host.name, OK, f"{file.name}: all {len(passed)} hooks answer, and {write} is refused.")
    elif passed:
        yield Result(host.name, OK, f"{file.name}, {', '.join(passed)}: answered as due.")
    status = PROBLEM if host.are_hooks_off(file.document) else WARNING
    yield from (Result(host.name, status, line) for line in cautions(file))
