"""Starts each host against the scripted model, and spells the same few steps in each host's tools."""

import json
from typing import NamedTuple

from hosts.scripted_model import MAIN_TASK, SUBTASK, Conversation, ScriptedModel


class Run(NamedTuple):
    heard: list[str]
    """What the model was told: at the start, and after each step."""
    subagent_heard: list[str]
    shown: str
    """What the person saw."""


class Driver:
    closing_call = None
    """How a subagent finishes, if not with a text."""

    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.repo = sandbox.repo
        self.is_trusted = True
        self.options = []

    def install(self):
        self.sandbox.sh(f"code-kit install --host {self.name} && git add -A && git commit -qm 'Install the hooks'")
        return self

    def exists(self, path):
        return (self.repo.root / path).exists()

    def run(self, *steps, subagent=(), cwd=".", env=None):
        main, other = Conversation(steps), Conversation(subagent, self.closing_call)
        with ScriptedModel(main, other) as model:
            command, own_env = self.prepare(model.url)
            shown = self.sandbox.run([*command, *self.options], cwd=cwd, env=own_env | (env or {}))
        assert len(main.heard) > sum(not callable(step) for step in steps), shown
        return Run(main.heard, other.heard, shown)

    def absolute(self, path):
        return str(self.repo.root / path)

    def read(self, path):
        """Some hosts change only a file that the model has read."""
        return self.shell(f"cat {path}")


class Claude(Driver):
    name, mode = "claude", "bypassPermissions"
    offline = dict.fromkeys(
        ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY"], "1"
    )

    def prepare(self, url):
        command = ["claude", "-p", MAIN_TASK, "--model", "sonnet", "--permission-mode", self.mode]
        return command, self.offline | {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy"}

    def read(self, path):
        return "Read", {"file_path": self.absolute(path)}

    def write(self, path, content):
        return "Write", {"file_path": self.absolute(path), "content": content}

    def edit(self, path, old, new):
        return "Edit", {"file_path": self.absolute(path), "old_string": old, "new_string": new}

    def shell(self, command):
        return "Bash", {"command": command}

    def delegate(self, agent="general-purpose"):
        return [
            ("Agent", {"description": "Help", "prompt": SUBTASK, "subagent_type": agent, "run_in_background": False})
        ]


class Patching(Driver):
    def write(self, path, content):
        return self._patch(f"*** Add File: {path}", *(f"+{line}" for line in content.splitlines()))

    def edit(self, path, old, new):
        """Patches replace whole lines."""
        line = next(line for line in self.repo.read(path).splitlines() if old in line)
        added = (f"+{line}" for line in line.replace(old, new).splitlines())
        return self._patch(f"*** Update File: {path}", "@@", f"-{line}", *added)

    def _patch(self, *lines):
        return self.tool("apply_patch", "\n".join(["*** Begin Patch", *lines, "*** End Patch"]))

    def tool(self, name, arguments):
        return name, arguments


class Codex(Patching):
    name, model = "codex", "gpt-5.5"

    def prepare(self, url):
        config = f"""
            model = "{self.model}"
            model_provider = "mock"
            check_for_update_on_startup = false
            analytics.enabled = false
            feedback.enabled = false
            model_providers.mock.name = "mock"
            model_providers.mock.base_url = "{url}/v1"
            model_providers.mock.env_key = "MOCK_KEY"
            model_providers.mock.wire_api = "responses"
            projects."{self.repo.root}".trust_level = "trusted"
        """
        self.sandbox.home.write({".codex/config.toml": config})
        trust = ["--dangerously-bypass-hook-trust"] if self.is_trusted else []
        return ["codex", "exec", *trust, "-s", "workspace-write", MAIN_TASK], {"MOCK_KEY": "dummy"}

    def shell(self, command):
        return self.tool("exec_command", {"cmd": command, "login": False, "yield_time_ms": 30000})


class CodexInCodeMode(Codex):
    """Its newer models call every tool from a script, and only they have subagents."""

    model = "gpt-6.3-astra"

    def tool(self, name, arguments):
        return "exec", f'// @exec: {{"yield_time_ms": 120000}}\ntext(await tools.{name}({json.dumps(arguments)}))'

    def delegate(self, agent=None):
        task = {
            "task_name": "help",
            "message": SUBTASK,
            "fork_turns": "none",
            **({"agent_type": agent} if agent else {}),
        }
        return [("collaboration.spawn_agent", task), ("collaboration.wait_agent", {"timeout_ms": 200000})]


class Gemini(Driver):
    name = "gemini"
    closing_call = ("complete_task", {"result": {"response": "Done."}})

    def prepare(self, url):
        path = self.sandbox.home.root / ".gemini/settings.json"
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        self.sandbox.home.write({path: settings | (json.loads(path.read_text()) if path.exists() else {})})
        env = {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": url, "GEMINI_CLI_TRUST_WORKSPACE": "true"}
        return ["gemini", "-m", "gemini-2.5-pro", "-p", MAIN_TASK, "--yolo"], env

    def write(self, path, content):
        return "write_file", {"file_path": path, "content": content}

    def edit(self, path, old, new):
        return "replace", {"file_path": path, "old_string": old, "new_string": new, "instruction": "Edit it."}

    def shell(self, command):
        return "run_shell_command", {"command": command}

    def delegate(self, agent="generalist"):
        return [("invoke_agent", {"agent_name": agent, "prompt": SUBTASK})]


class Copilot(Driver):
    name, model, api = "copilot", "claude-sonnet-4.5", "completions"

    def prepare(self, url):
        env = {"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false", "COPILOT_MODEL": self.model}
        env |= {"COPILOT_PROVIDER_BASE_URL": f"{url}/v1", "COPILOT_PROVIDER_API_KEY": "dummy"}
        trust = ["--trust-folder"] if self.is_trusted else []
        return ["copilot", "-p", MAIN_TASK, *trust, "--yolo"], env | {"COPILOT_PROVIDER_WIRE_API": self.api}

    def write(self, path, content):
        return "create", {"path": self.absolute(path), "file_text": content}

    def edit(self, path, old, new):
        return "edit", {"path": self.absolute(path), "old_str": old, "new_str": new}

    def shell(self, command):
        return "bash", {"command": command, "description": "Run it"}

    def delegate(self, agent="general-purpose"):
        return [
            ("task", {"agent_type": agent, "name": "help", "description": "Help", "prompt": SUBTASK, "mode": "sync"})
        ]


class CopilotWithPatches(Patching, Copilot):
    model, api = "gpt-5.5", "responses"


DRIVERS = {
    "claude": Claude,
    "codex": Codex,
    "codex-code-mode": CodexInCodeMode,
    "gemini": Gemini,
    "copilot": Copilot,
    "copilot-patches": CopilotWithPatches,
}


HOSTS = ("claude", "codex", "gemini", "copilot")
