"""A small project with lanes, specs and a plan."""

from support import LAYERS

PLAN, SPEC = "docs/plan.md", "docs/specs/orders.md"
TEAM = {
    "layers": LAYERS,
    "docs": {"plan": PLAN, "specs": "docs/specs"},
    "lead": {"paths": ["docs/**"]},
    "anyActor": ["package-lock.json"],
    "lanes": {
        "web": {"agent": "web-engineer", "paths": ["src/ui/**"], "exclude": ["src/ui/vendor/**"]},
        "core": {"agent": "core-engineer", "paths": ["src/domain/**", "src/db/**"]},
    },
}
SPEC_TEXT = "# Orders\n\n### ORD-1 Place an order\n\n### ORD-2 Cancel an order\n\n### ORD-3 Fax an order (removed)\n"


def story(number, lane="core", requirements="ORD-1", depends_on="none", status="todo"):
    """Seven lines."""
    fields = {"Lane": lane, "Requirements": requirements, "Depends on": depends_on, "Status": status}
    lines = "".join(f"**{name}:** {value}\n" for name, value in fields.items())
    return f"### ST-{number} Story {number}\n\n{lines}\n"


def planned(repo, *stories):
    return repo.configure(**TEAM).write({PLAN: "".join(stories), SPEC: SPEC_TEXT}).commit("Plan")


def work_on(repo, branch, *, commits=1):
    repo.git("switch", "-q", "-c", branch)
    for number in range(commits):
        repo.write({f"src/domain/{branch}-{number}.ts": ""}).commit()
    repo.git("switch", "-q", "main")
