"""How long a host waits for the hook. The hook keeps its own, shorter time, and says so when that runs out."""

import math

from code_kit.cli.hooks.events import AFTER, BEFORE, BUDGET_SECONDS, START, STOP
from code_kit.rules.config.model import Config
from code_kit.rules.team.checks import longest_seconds

Timeouts = dict[str, int]
"""The seconds for each kind of event."""
# The room is there from the start, so that adding a check seldom means installing again.
_LEAST_SECONDS = {START: 60, BEFORE: 120, AFTER: 600, STOP: 3600}
_MARGIN_SECONDS = 10
_MOST_SECONDS = 24 * 3600  # Node fires a timer of more than 24 days at once.


def timeouts_for(config: Config) -> Timeouts:
    own_commands = dict(zip((AFTER, STOP), longest_seconds(config), strict=True))
    needed = {kind: BUDGET_SECONDS[kind] + own_commands.get(kind, 0) + _MARGIN_SECONDS for kind in _LEAST_SECONDS}
    return {kind: max(least, math.ceil(min(needed[kind], _MOST_SECONDS))) for kind, least in _LEAST_SECONDS.items()}
