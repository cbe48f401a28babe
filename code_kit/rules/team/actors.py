"""Who is acting: the lead, a lane, or a subagent that may only read."""

import os

from code_kit.files import read_existing
from code_kit.rules.team.config import Lane
from code_kit.rules.team.ownership import LANE_PATH, Team


class Actor:
    def __init__(self, label: str, lane: Lane | None = None, *, is_lead: bool = False) -> None:
        self.label = label
        self.lane = lane
        self.is_lead = is_lead
        self.is_read_only = not is_lead and not lane
        self.why_read_only = "it is no lane's agent"

    def owns(self, team: Team, path: str) -> bool:
        if self.is_read_only:
            return False
        return team.is_shared(path) or (self.lane.covers(path) if self.lane else team.is_leads(path))

    def is_among(self, lanes: list[str]) -> bool:
        """The lead is among any."""
        return self.is_lead or (self.lane is not None and self.lane.name in lanes)


def identify(team: Team, agent: str, *, is_subagent: bool, checkouts: list[str]) -> Actor:
    """`agent` is the name that the host gives. A main session is the lane that one of its `checkouts` names."""
    for lane in team.lanes.values():
        if agent == lane.agent or agent.endswith(":" + lane.agent):  # A plugin's agent has the plugin's name first.
            return Actor(f"{lane.agent} ({lane.name} lane)", lane)
    if is_subagent:
        return Actor(agent or "this subagent")
    for root in checkouts:
        marker = os.path.join(root, LANE_PATH)
        if (content := read_existing(marker)) is not None:
            name = content.decode("utf-8-sig", errors="replace").strip()
            actor = Actor(f"the {name} lane's worktree" if name in team.lanes else "this session", team.lanes.get(name))
            actor.why_read_only = f"{marker}:1 names none of the lanes ({', '.join(team.lanes)}). A person must mend it"
            return actor
    return Actor("the lead", is_lead=True)
