"""Runs a group of scenarios in turns, so that a slow minute of the machine falls on all of them alike."""

import statistics
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from benchmarks import SetupError
from benchmarks.layers import Pair
from benchmarks.processes import Call, Outcome, run


class Scenario(NamedTuple):
    name: str
    prepare: Callable[[], Call | Callable[[], Outcome]]
    """Sets up one run, off the clock. That is a process, or a function that times a part of a running one."""
    judge: Callable[[Outcome], set[Pair] | None]
    """Returns the violations found, if it looks for any. Raises ValueError or LookupError for a wrong answer."""
    warms_up: bool = True
    """Whether an untimed run comes first. That is also the one whose memory is sampled."""
    is_yardstick: bool = False
    """Others are compared with it, so it runs for as long as any of them does."""
    finish: Callable[[], None] | None = None


class Effort(NamedTuple):
    runs: int
    seconds: float
    """A scenario whose timed runs and their set-up have taken this long gets no more of them."""


class Tally:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.times: list[float] = []
        self.spent = 0.0
        self.facts: dict[str, Any] = {}

    def take(self, timeout: float, *, timed: bool) -> None:
        start = time.perf_counter()
        try:
            call = self.scenario.prepare()
            outcome = run(call, timeout, sample_memory=not timed) if isinstance(call, Call) else call()
        except (SetupError, EOFError) as error:
            self.facts["failed"] = str(error)[:300]
            return
        try:
            if outcome.timed_out:
                raise ValueError(f"stopped after {timeout:g} s")
            found = self.scenario.judge(outcome)
        except (ValueError, LookupError, TypeError) as error:
            said = " ".join((outcome.stderr or outcome.stdout)[:300].split())
            self.facts["failed"] = f"{error} (exit {outcome.code}) {said}".strip()
            return
        if found is not None:
            self.facts["violations"] = sorted(found)
        if timed:
            self.times.append(round(outcome.seconds, 5))
            self.spent += time.perf_counter() - start
        else:
            self.facts["peakMegabytes"] = outcome.peak_megabytes

    @property
    def has_failed(self) -> bool:
        return "failed" in self.facts

    def cell(self) -> dict[str, Any]:
        """One wrong run voids the scenario's times."""
        if self.has_failed:
            return {"failed": self.facts["failed"]}
        times = self.times
        return {"median": statistics.median(times), "min": min(times), "max": max(times), "times": times} | self.facts


def measure(scenarios: list[Scenario], effort: Effort, timeout: float) -> dict[str, dict[str, Any]]:
    tallies = list(map(Tally, scenarios))
    for tally in tallies:
        if tally.scenario.warms_up:
            tally.take(timeout, timed=False)
    for _ in range(effort.runs):
        working = [tally for tally in tallies if not tally.has_failed]
        if all(tally.spent >= effort.seconds for tally in working):
            break
        for tally in working:
            if tally.spent < effort.seconds or tally.scenario.is_yardstick:
                tally.take(timeout, timed=True)
    for scenario in scenarios:
        if scenario.finish:
            scenario.finish()
    return {tally.scenario.name: tally.cell() for tally in tallies}
