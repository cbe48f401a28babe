"""What the page knows: files and imports, which it sums up anew for each view. data.js reads this."""

import json
import os
from typing import Any

from code_kit.analyzer.languages import SOURCES
from code_kit.cli.reporters.graph_page.groupings import column, described, offered_groupings
from code_kit.cli.reporters.graph_page.lines import File, Line, changed_lines, files_behind_barrels, lines_of
from code_kit.cli.reporters.terminal import printable
from code_kit.index.queries.cycles import find_cycles
from code_kit.index.queries.rollup import Explanation, Rollup, Side, is_drawn
from code_kit.rules.config.model import Config


def page_data(
    sides: list[Side], rollup: Rollup, config: Config, by: str, depth: int, notes: list[str]
) -> dict[str, Any]:
    graph, framing, _ = sides[0]
    is_comparison = len(sides) > 1
    lines = list(changed_lines(sides, rollup) if is_comparison else lines_of(sides[0]))
    sources = set(graph.sources())
    listed = set() if is_comparison else {File(path, framing.node_of(path)) for path in sources if framing.holds(path)}
    files = sorted(listed.union(file for line in lines for file in (line.source, line.target) if file))
    missing = {line.target for line in lines if line.found.state == "unresolved"}
    data = {
        "project": printable(os.path.basename(graph.project.root)),
        "notes": list(map(printable, notes)),
        "isComparison": is_comparison,
        "isNarrowed": bool(is_comparison or framing.is_focused or framing.is_excluded),
        "hasRules": config.has_import_rules,
        "paths": [printable(file.path) for file in files],
        "notSources": [
            number
            for number, file in enumerate(files)
            if not (file.path.endswith(SOURCES) if is_comparison else file.path in sources)
        ],
        "missing": [number for number, file in enumerate(files) if file in missing],
        "covered": [int(config.covers(file.path)) for file in files],
        "layers": column(graph.options.layer_of(file.path) or "" for file in files),
    }
    if is_comparison:  # Its changes hold only for the grouping that was asked for.
        asked = described(by, depth, (file.node for file in files), is_asked=True)
        return data | {"groupings": [asked]} | _imports(files, lines, [set()] * len(lines))
    behind = list(files_behind_barrels(graph, lines))
    data["groupings"] = offered_groupings(graph, files, by, depth)
    return data | _imports(files, lines, behind) | _about_files(sides[0], files)


def _imports(files: list[File], lines: list[Line], behind: list[set[str]]) -> dict[str, Any]:
    """Many imports differ only in where they stand, so the page holds the rest of their facts once."""
    numbers = {file: number for number, file in enumerate(files)}
    by_path = {file.path: number for file, number in numbers.items()}
    facts: dict[str, int] = {}
    imports = []
    for line, paths in zip(lines, behind, strict=True):
        own = _facts(line, sorted(by_path[path] for path in paths if path in by_path))
        target = numbers[line.target] if line.target else None
        imports.append([numbers[line.source], target, line.found.line, facts.setdefault(json.dumps(own), len(facts))])
    return {"imports": imports, "facts": list(map(json.loads, facts))}


def _facts(line: Line, behind: list[int]) -> dict[str, Any]:
    found = line.found
    facts = {
        "specifier": printable(found.specifier),
        "mark": line.mark,
        "outside": printable(found.package or "") if found.state in ("package", "builtin") else "",
        "isUnresolved": found.state == "unresolved",
        "isPattern": found.kind == "glob",
        "isAlso": bool(found.is_also),
        "isUndrawn": not is_drawn(found),
        "behind": behind,
        "change": line.change,
        "violations": list(map(_violation, line.violations)),
    }
    return {key: value for key, value in facts.items() if value}


def _about_files(side: Side, files: list[File]) -> dict[str, Any]:
    """The tangles that `code-kit cycles` lists, the violations of whole files, and what was not understood."""
    graph, framing, marks = side
    numbers = {file.path: number for number, file in enumerate(files)}
    tangles = [
        tangle.members for tangle in find_cycles(graph, "file", 0, all_imports=False, is_excluded=framing.is_excluded)
    ]
    return {
        "tangles": [
            {"size": len(members), "files": [numbers[path] for path in members if path in numbers]}
            for members in tangles
            if any(map(framing.holds, members))
        ],
        "fileViolations": [
            [numbers[mark.source], _violation(mark.explanation)]
            for mark in marks
            if not mark.specifier and framing.holds(mark.source)
        ],
        "problems": [
            [numbers[note.path], note.line, printable(note.message)]
            for note in graph.problems()
            if note.path in numbers
        ],
    }


def _violation(explanation: Explanation) -> dict[str, str]:
    return {key: printable(" ".join(text.splitlines())) for key, text in explanation._asdict().items() if text}
