"""Cycles and chains are fitted to each change, and their known imports are left out. Neither changes an answer."""

import random
from itertools import pairwise

import networkx
import pytest

from code_kit.cli.reporters.text import report_lines, totals
from code_kit.index.graph import indexed, where
from code_kit.index.project import locate
from code_kit.index.queries import edges
from code_kit.index.workspace import ask_once
from code_kit.rules.baseline.file import load_baseline
from code_kit.rules.baseline.matching import entries_of, new_violations
from code_kit.rules.checks.gate import verify
from code_kit.rules.checks.since_start import drift_since, take_start
from code_kit.rules.checks.subject import subject_of
from code_kit.rules.checks.tree import report_on
from code_kit.rules.config.loading import load_config
from code_kit.rules.judge import judge
from code_kit.rules.kinds import tangles

FILES = [f"src/{folder}/f{number}.ts" for folder, size in (("ui", 8), ("lib", 30), ("db", 2)) for number in range(size)]
FORMS = [
    *["import '{}';"] * 8,
    *("import {{ v }} from '{}'; v();", "import {{ T }} from '{}'; let t: T;", "import {{ type U }} from '{}';"),
    "const later = () => import('{}');",
]
RULES = {
    "layers": [
        {"name": "ui", "paths": ["src/ui/**"], "mayImport": [], "mustNotReach": {"layers": ["db"]}},
        {"name": "db", "paths": ["src/db/**"], "mayImport": ["ui"]},
    ],
    "cycles": {},
    "forbid": [
        {"name": "far", "from": "src/ui/f0.ts", "to": "src/db/f0.ts", "transitive": True},
        {"name": "near", "from": "src/lib", "to": "src/ui"},
        {"name": "own", "from": "src/ui/<name>.ts", "to": "src/db", "allow": "src/db/<name>.ts", "transitive": True},
    ],
}


@pytest.fixture(autouse=True)
def _as_in_a_large_repository(monkeypatch):
    monkeypatch.setattr(edges, "_STORE_FROM_FILES", 3)
    monkeypatch.setattr(indexed, "_SAVE_FROM_FILES", 6)
    monkeypatch.setattr(tangles, "_FILES_READ_FOR_A_SEARCH", 2)


def script(generator, path, count):
    others = generator.sample([other for other in FILES if other != path or generator.random() < 0.2], count)
    return "\n".join(generator.choice(FORMS).format("../" + other[4:-3]) for other in others)


def adopted(repo, generator, **rules):
    repo.write({path: script(generator, path, 3) for path in FILES}).configure(**RULES, **rules)
    repo.write({"src/lib/tsconfig.json": {"compilerOptions": {"verbatimModuleSyntax": generator.random() < 0.5}}})
    repo.run("baseline", "--write")
    project = locate(str(repo.commit().root))
    return project, load_config(project)


def edit(repo, generator):
    path = generator.choice(FILES)
    is_deleted = (repo.root / path).exists() and generator.random() < 0.1
    repo.write({path: None if is_deleted else script(generator, path, generator.randrange(5))})
    return path


def by_brute_force(graph):
    eager = networkx.DiGraph(graph.edges(where.ALL, where.OF_A_FILE, where.LOADS_EAGERLY))
    in_cycles = {edge for edge in eager.edges if networkx.has_path(eager, edge[1], edge[0])}
    loaded = networkx.DiGraph(edge for edge in graph.edges(where.ALL, where.RUNTIME) if "/db/" not in edge[0])
    loaded.add_nodes_from(["start", "end"])
    loaded.add_edges_from([("start", path) for path in loaded if "/ui/" in path])
    loaded.add_edges_from([(path, "end") for path in loaded if "/db/" in path])
    on_chains = networkx.descendants(loaded, "start") & networkx.ancestors(loaded, "end")
    return eager, {"cycle": in_cycles, "reach": set(loaded.subgraph(on_chains).edges)}


@pytest.mark.parametrize("seed", range(3))
def test_fitted_cycles_and_chains_agree_with_brute_force(repo, seed):
    generator = random.Random(seed)
    project, config = adopted(repo, generator)

    def check(workspace, path):
        graph = workspace.graph(config.graph_options)
        of_one, found = judge(graph, config, [path]), judge(graph, config)
        eager, expected = by_brute_force(graph)
        for rule, pairs in expected.items():
            assert {it.entry[1:3] for it in found if it.entry.rule == rule} == pairs
        own = [it for it in found if it.entry.source == path]
        assert [it[:6] for it in of_one] == [it[:6] for it in own]
        return eager, of_one + found

    for _ in range(25):
        eager, violations = ask_once(project, check, edit(repo, generator))
        for violation in (it for it in violations if it.chain):
            chain = violation.chain()
            assert violation.found in chain and all(one.target == other.source for one, other in pairwise(chain))
            if violation.entry.rule == "cycle":
                assert len(chain) == 1 + networkx.shortest_path_length(eager, chain[0].target, chain[0].source)


@pytest.mark.parametrize(
    ("seed", "rules"), [(0, {}), (1, {"ignore": ["**/f1*"]}), (2, {"exceptions": [{"from": "**/f2*", "why": "Old."}]})]
)
@pytest.mark.stress
def test_leaving_out_what_is_known_changes_no_answer(repo, seed, rules):
    generator = random.Random(seed)
    project, config = adopted(repo, generator, **rules)
    start = ask_once(project, take_start, config)
    at_start = ask_once(project, lambda workspace: entries_of(judge(workspace.graph(config.graph_options), config)))

    def text(report, *, with_baselined=True):
        return [*report_lines(report, with_baselined=with_baselined), totals(report)], report.undecided

    def check(workspace):
        graph, baseline = workspace.graph(config.graph_options), load_baseline(project)
        abridged, whole = (report_on(graph, config, baseline, is_abridged=mode) for mode in (True, False))
        assert text(abridged) == text(whole)
        subject = subject_of(workspace.tree, "main", None)
        short, full = (verify(workspace, subject, allow_loosening=False, is_abridged=mode) for mode in (True, False))
        assert text(short.report, with_baselined=False) == text(full.report, with_baselined=False)
        assert short[1:] == full[1:] and short.report.unlisted > 0
        drift = drift_since(workspace, start, config)
        new = new_violations(at_start, whole.violations, workspace.tree, config)
        assert set(entries_of(drift.gained + drift.excused)) == set(entries_of(new))
        return min(abridged.unlisted, short.report.unlisted), len(new)

    counts = []
    for step in range(12):
        edit(repo, generator)
        if step % 5 == 4:
            repo.commit()  # The base then lacks some of the baselined violations, and has others.
        counts.append(ask_once(project, check))
    assert all(map(any, zip(*counts, strict=True)))


def test_tangles_that_were_stored_later_than_the_edges_can_lose_a_file(repo):
    kept = "import './c'; import './d';"
    repo.write({"a.ts": kept, "y.ts": "", "z.ts": ""} | dict.fromkeys(["b.ts", "c.ts", "d.ts"], "import './a';"))
    repo.configure(cycles={}).commit().run("precheck", "z.ts", stdin="import './y';")
    assert len(repo.write({"a.ts": f"import './b'; {kept}"}).violations()) == 6
    assert len(repo.write({"a.ts": kept}).violations()) == 4
