from collections.abc import Iterator

import click

from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import show_json
from code_kit.cli.reporters.terminal import notice, show
from code_kit.rules.team.adapters import ADAPTERS, Adapter, state_of
from code_kit.wording import suggestion

_EXPLANATIONS = {
    "active": "{marker} is here",
    "off": "the config switches it off",
    "not detected": "there is no {marker}",
    "unenforced": '{marker} is here, but the config has no "lead"',
}


@click.command("adapters")
@common_options()
def command(invocation: Invocation) -> None:
    """List the other tools that code-kit knows, and what each adds to the rules when it is in use.

    With context-graph, the lead owns .ctx/, and every writer may change decisions.ctx and cards.ctx. graph.ctx and
    config.toml are protected by the approval `ctx`, and no agent may write a Ctx-Ratified-By trailer. It takes a
    config with `lead` to enforce this.

    \b
    Example:
      code-kit adapters
    """
    config, root, known = invocation.config, invocation.project.root, [adapter.name for adapter in ADAPTERS]
    for name in config.document.get("adapters", ()):
        if name not in known:
            notice(f'The config names the adapter "{name}", which does not exist.{suggestion(name, known)}')
    states = []
    for adapter in ADAPTERS:
        is_detected = adapter.is_detected_in(invocation.snapshot) if invocation.at else adapter.is_detected(root)
        states.append((adapter, state_of(adapter, config, is_detected)))
    if invocation.as_json:
        show_json({"adapters": [{"state": state, **adapter._asdict()} for adapter, state in states]})
    else:
        show(line for adapter, state in states for line in _lines(adapter, state))


def _lines(adapter: Adapter, state: str) -> Iterator[str]:
    yield f"{adapter.name}: {state} ({_EXPLANATIONS[state].format(marker=adapter.marker)})"
    if state != "active":
        return
    additions = adapter.additions
    added = {
        "The lead may write": additions.get("lead", {}).get("paths", ()),
        "Every writer may change": additions.get("anyActor", ()),
        "Protected": [f"{entry['glob']} (approval {entry['approval']})" for entry in additions.get("protected", ())],
        "Blocked in the shell": [entry["pattern"] for entry in additions.get("shell", {}).get("block", ())],
    }
    yield from (f"  {label}: {', '.join(items)}" for label, items in added.items() if items)
    yield from (f"  To do once: {step}" for step in adapter.setup)
