from plan_support import TEAM
from support import CONFIG, LAYERS

DRAFT = ".claude/code-kit.draft.json"
DOMAIN, DB, UI = LAYERS


def diff(repo, **draft):
    return repo.write({DRAFT: {"version": 1, **draft}}).run("diff", "--config", DRAFT).stdout.splitlines()


def test_lanes_and_the_files_that_change_hands(layered):
    lanes = {
        "core": TEAM["lanes"]["core"] | {"exclude": ["src/db/**"]},
        "data": {"agent": "data-engineer", "paths": ["src/db/**"]},
    }
    assert diff(layered.configure(**TEAM), **TEAM | {"lanes": lanes, "lead": {"paths": ["*"]}}) == [
        "~ lead: paths + * - docs/**",
        "- lane web",
        "~ lane core: exclude + src/db/**",
        "+ lane data: agent data-engineer; paths src/db/**",
        "Owner core lane / core-engineer -> data lane / data-engineer: 1 file (src/db/client.ts)",
        "Owner web lane / web-engineer -> nobody: 1 file (src/ui/page.ts)",
        "The violations stay the same.",
    ]


def test_the_violations_that_a_draft_adds_and_lifts(layered):
    layered.write({"src/ui/admin.ts": "import '../db/client';\n"})
    lines = diff(layered, layers=[DOMAIN, DB | {"mayImport": []}, UI | {"mayImport": ["domain", "db"]}])
    assert lines[:3] == ["~ layer db: mayImport - domain", "~ layer ui: mayImport + db", "The draft adds 1 violation:"]
    found = layered.json("diff", "--config", DRAFT)
    assert [[one["from"] for one in found[key]] for key in ("added", "lifted")] == [
        ["src/db/client.ts"],
        ["src/ui/admin.ts"],
    ]
    assert found["changes"][0] == {"subject": "layer db", "field": "mayImport", "before": ["domain"], "after": []}
    softened = diff(layered, layers=[DOMAIN, DB, UI | {"mode": "warn"}])
    assert softened[2].endswith("[warning]")
    assert softened[3] == "The draft lifts 1 violation:"


def test_the_order_of_layers_counts(layered):
    rest = {"name": "rest", "paths": ["src/{ui,lib}/**"], "mayImport": ["domain"]}
    assert diff(layered.configure(layers=[*LAYERS, rest]), layers=[rest, *LAYERS])[:2] == [
        "~ layers: order domain, db, ui, rest -> rest, domain, db, ui",
        "Layer ui -> rest: 1 file (src/ui/page.ts)",
    ]


def test_no_change_no_config_and_no_draft(layered):
    assert diff(layered, layers=LAYERS) == ["No changes."]
    assert diff(layered.write({CONFIG: None}), cycles={})[0] == "+ cycles: {}"
    assert "--config" in layered.run("diff", code=2).stderr
    assert "cannot be read" in layered.run("diff", "--config", "missing.json", code=2).stderr
