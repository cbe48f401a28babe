import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from odd_names import SHOWN_NAMES, with_odd_names

needs_graphviz = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")


def drawn(source, kind):
    """The text of each node or edge, as Graphviz draws it."""
    done = subprocess.run(["dot", "-Tsvg"], input=source, capture_output=True, encoding="utf-8", check=True)
    assert not done.stderr
    groups = ElementTree.fromstring(done.stdout).iterfind(f".//{{*}}g[@class='{kind}']")
    return sorted("|".join(text.text for text in group.iterfind("{*}text")) for group in groups)


@pytest.fixture
def tangled(layered):
    return layered.write({"src/domain/bad.ts": "import '../db/client';"})


@needs_graphviz
def test_dot_labels_violations_and_cycles(tangled):
    source = tangled.run("graph", "--format", "dot").stdout
    assert drawn(source, "node") == ["src/db|1 file", "src/domain|2 files", "src/ui|1 file"]
    assert drawn(source, "edge") == ["1", "1", "1, 1 violation, closes a cycle"]


@needs_graphviz
def test_names_stay_text_in_dot(repo):
    source = with_odd_names(repo).run("graph", "--by", "file", "--format", "dot").stdout
    assert drawn(source, "node") == [*SHOWN_NAMES, "main.ts"]


def test_mermaid_labels_violations_and_cycles(tangled):
    assert tangled.run("graph", "--format", "mermaid").stdout.splitlines() == [
        "flowchart LR",
        '  n0["src/db<br>1 file"]',
        '  n1["src/domain<br>2 files"]',
        '  n2["src/ui<br>1 file"]',
        '  n0 -->|"1"| n1',
        '  n1 -.->|"1, 1 violation, closes a cycle"| n0',
        '  n2 -->|"1"| n1',
        "  linkStyle 1 stroke:#d1242f,stroke-width:2px",
    ]


def test_names_stay_text_in_mermaid(repo):
    source = with_odd_names(repo).run("graph", "--by", "file", "--format", "mermaid").stdout
    labels = re.findall(r'(?m)^  n\d+\["((?:[^\W_]|[ ./@-]|#\d+;)*)"\]$', source)
    assert [re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) for label in labels] == [*SHOWN_NAMES, "main.ts"]


def test_a_comparison_labels_each_change(layered):
    layered.write({"src/ui/page.ts": "", "tools/a.ts": "import '../src/ui/page';"})
    source = layered.run("graph", "--since", "main", "--format", "mermaid").stdout
    assert 'n1 -.->|"removed 1"| n0' in source
    assert 'n2 -->|"added 1"| n1' in source


def test_says_when_mermaid_would_refuse_the_size(repo):
    repo.write({f"f{number}.ts": f"import './f{number + 1}';" for number in range(501)})
    assert not repo.run("graph", "--by", "file", "--format", "mermaid").stderr
    assert "--focus" in repo.write({"f501.ts": ""}).run("graph", "--by", "file", "--format", "mermaid").stderr
