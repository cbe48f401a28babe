"""The requirements that a file delivers, by the stories that its commits and the branch name."""

from collections import defaultdict
from typing import NamedTuple

from code_kit.index.snapshots.listing import Listing
from code_kit.rules.team.planning.evidence import stories_behind, story_of_branch
from code_kit.rules.team.planning.markdown import Requirement
from code_kit.rules.team.planning.plan import Plan


class Delivery(NamedTuple):
    requirement: Requirement
    stories: list[str]


def deliveries_of(snapshot: Listing, plan: Plan, named: list[str], paths: list[str]) -> dict[str, list[Delivery]]:
    """`paths` are the files at or below `named`."""
    if not plan.stories:
        return {}
    in_commits, on_branch = stories_behind(snapshot, named), story_of_branch(snapshot)
    deliveries = {}
    for path in paths:
        stories = defaultdict(list)
        for name in sorted(plan.stories.keys() & (in_commits[path] | on_branch), key=lambda name: (len(name), name)):
            for cited in plan.stories[name].requirements:
                stories[cited].append(name)
        found = ((plan.requirements.get(cited), names) for cited, names in stories.items())
        deliveries[path] = [Delivery(one, names) for one, names in found if one and not one.is_removed]
    return deliveries
