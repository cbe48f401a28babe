"""What `init` says about lanes and their agents."""

from collections.abc import Collection, Iterator

from code_kit.cli.reporters.terminal import styled
from code_kit.rules.rule import Document
from code_kit.rules.team.drafting.agents import AGENTS_PATH
from code_kit.rules.team.ownership import LOG_PATH, UNTRACKED
from code_kit.wording import counted, listed


def drafted_lane_lines(document: Document) -> Iterator[str]:
    lanes = document["lanes"]
    yield styled(f"{counted(len(lanes), 'lane')}, each written only by its own agent:", "bold")
    width = max(map(len, lanes), default=0)
    yield from (f"  {name:{width}}  {listed(lane['paths'], 3)} ({lane['agent']})" for name, lane in lanes.items())
    yield f"The main session writes only {listed([*document['lead']['paths'], '.claude/**'])}."
    yield f"Merge lanes in the draft as you like. Accepting it writes a file for each agent in {AGENTS_PATH}/."


def agent_lines(paths: Collection[str], *, dry_run: bool) -> Iterator[str]:
    if paths:
        yield f"{'It would write' if dry_run else 'Wrote'} {counted(len(paths), 'agent file')}: {listed(paths, 3)}."
    if paths and not dry_run:
        yield f"Add to .gitignore: {' '.join(UNTRACKED)}"
        yield f"Add `{LOG_PATH} merge=union` to .gitattributes."
