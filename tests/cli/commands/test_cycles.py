import pytest
from question_support import closure, importing, random_edges, sources_of


@pytest.mark.parametrize("seed", range(3))
def test_the_tangles_are_those_of_the_cycle_rule_and_the_cut_breaks_them(repo, seed):
    files, edges = random_edges(seed + 5)
    repo.configure(cycles={}).write(sources_of(files, edges))
    found = repo.json("cycles")["cycles"]
    members = sorted(member for tangle in found for member in tangle["members"])
    assert members == sorted(a for a, b in closure([edge for edge in edges if not edges[edge]]) if a == b)
    assert members and members == sorted({source for _, source, _ in repo.violations()})
    cut = {(edge["from"], edge["to"]) for tangle in found for edge in tangle["cut"]}
    repo.write(sources_of(files, {edge: edges[edge] for edge in edges if edge not in cut}))
    assert repo.run("cycles").stdout.startswith("No cycles between files. Type-only imports and import() were left out")


def test_types_and_dynamic_imports_count_only_when_asked(repo):
    repo.write({"a.ts": importing("./b", "./c"), "b.ts": "import type { A } from './a';", "c.ts": "import('./a');"})
    assert repo.json("cycles") == {"cycles": []}
    assert repo.json("cycles", "--all-imports")["cycles"][0]["members"] == ["a.ts", "b.ts", "c.ts"]


def test_groups_are_cut_where_the_fewest_imports_are(layered):
    layered.write(
        {
            "src/db/pool.ts": importing("../domain/order", "./client"),
            "src/domain/audit.ts": importing("../db/client", "../../tools/a"),
            "tools/a.ts": importing("../src/ui/page"),
        }
    )
    assert layered.run("cycles", "--by", "layer").stdout.splitlines() == [
        "2 layers: db, domain",
        "  A shortest cycle:",
        "    src/domain/audit.ts:1  ../db/client -> src/db/client.ts",
        "    src/db/client.ts:1  ../domain/order -> src/domain/order.ts",
        "  To break every cycle, remove 1 import (domain -> db):",
        "    src/domain/audit.ts:1  ../db/client -> src/db/client.ts",
        "",
        "1 tangle of 2 layers in all.",
    ]
    assert layered.json("cycles", "--by", "folder", "--depth", 1)["cycles"][0]["members"] == ["src", "tools"]
    assert layered.json("cycles") == {"cycles": []}


def test_packages_form_cycles(repo):
    repo.write({f"{name}/package.json": {"name": f"@x/{name}"} for name in "ab"})
    repo.write({"a/one.ts": importing("../b/two"), "a/two.ts": "", "b/one.ts": importing("../a/two"), "b/two.ts": ""})
    assert repo.json("cycles", "--by", "package")["cycles"][0]["members"] == ["@x/a", "@x/b"]


def test_options_that_cannot_apply_are_refused(repo):
    assert "code-kit init" in repo.run("cycles", "--by", "layer", code=2).stderr
    assert "--by folder" in repo.run("cycles", "--depth", 2, code=2).stderr


def test_the_cuts_spare_a_barrels_lines_and_say_what_fix_would_make(repo):
    repo.write(
        {
            "index.ts": "export * from './a';\nexport * from './c';\nexport const own = 1;",
            "a.ts": "import { c } from '.';\nimport { c as d } from '.';\nimport './b';\nexport const a = c + d;",
            "b.ts": "import { own } from '.';\nown();",
            "c.ts": "export const c = 1;",
        }
    )
    (tangle,) = repo.json("cycles")["cycles"]
    assert "index.ts" not in [cut["from"] for cut in tangle["cut"]]
    assert [cut["from"] for cut in tangle["cut"] if cut.get("byFix")] == ["a.ts"]
    assert "`code-kit fix` would make 1 of the 2 cuts" in repo.run("cycles").stdout
    assert "fix" not in repo.configure(cycles={"loads": ["eager", "never"]}).run("cycles").stdout
