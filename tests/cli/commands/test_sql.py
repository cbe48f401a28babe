import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support import EXECUTABLE

DOCS = Path(__file__).parents[3] / "docs" / "questions.md"


def rows(repo, *arguments, **options):
    return [tuple(row.values()) for row in repo.json("sql", *arguments, **options)["rows"]]


def test_no_csv_cell_is_a_formula_and_numbers_stay_numbers(layered):
    layered.write({"src/domain/a.ts": 'import "=1+1";'})
    query = """SELECT specifier AS "=a", '+1', '-x', '@a/b', ' =1', 'a;=1', char(9) || '=1', 'a-b', -1, -0.5
        FROM imports WHERE specifier LIKE '=%'"""
    header, row = layered.run("sql", query, "--format", "csv").stdout.splitlines()
    assert header.startswith("'=a,")
    assert row == r"'=1+1,'+1,'-x,'@a/b,' =1,a;'=1,\t=1,a-b,-1,-0.5"


def test_the_three_formats(layered):
    query = "SELECT layer, count(*) AS n, 'a,b' AS text FROM files WHERE layer != 'ui' GROUP BY 1"
    assert layered.run("sql", query).stdout == "layer   n  text\n------  -  ----\ndb      1  a,b\ndomain  1  a,b\n"
    assert layered.run("sql", query, "--format", "csv").stdout == 'layer,n,text\ndb,1,"a,b"\ndomain,1,"a,b"\n'
    assert layered.json("sql", "SELECT 1 AS a, x'ff' AS a, 1e999 AS b") == {
        "columns": ["a", "a_", "b"],
        "rows": [{"a": 1, "a_": "ff", "b": "inf"}],
    }


def test_the_views_show_the_working_tree(layered):
    layered.run("index")
    layered.write({"src/ui/page.ts": "import { client, type Row } from '../db/client';\nimport(name);"})
    assert rows(layered, "SELECT name, type_only FROM names WHERE target = :to", "-p", "to", "src/db/client.ts") == [
        ("client", 0),
        ("Row", 1),
    ]
    assert rows(layered, "-", stdin="SELECT rule, source, baselined FROM violations;") == [
        ("layer", "src/ui/page.ts", 0)
    ]
    assert rows(layered, "SELECT line, kind FROM Problems, json_each('[1]')") == [(2, "computed")]


def test_the_docs_list_every_view_and_their_queries_run(layered):
    docs = DOCS.read_text("utf-8")
    for view, columns in rows(layered):
        assert f"|`{view}`|{', '.join(f'`{column}`' for column in columns.split(', '))}|" in docs
    queries = re.findall(r"```sql\n(.*?)```", docs, re.DOTALL)
    assert queries and all(layered.json("sql", "-", stdin=query)["columns"] for query in queries)


@pytest.mark.parametrize(
    "query",
    [
        "ATTACH 'made.db' AS other",
        "VACUUM INTO 'made.db'",
        "PRAGMA user_version = 7",
        "SELECT * FROM pragma_database_list",
        "DELETE FROM parsed",
        "DROP VIEW files",
        "CREATE TEMP TABLE mine (a)",
        "COMMIT",
        "RELEASE views",
        "SELECT load_extension('made')",
        "SELECT count(*) FROM stored_imports",
        "SELECT 1; SELECT 2",
        "SELECT abs(-9223372036854775808)",
        "SELECT :missing",
        "",
    ],
)
def test_anything_but_reading_the_views_is_refused_and_the_index_stays(layered, query):
    layered.run("index")
    assert layered.run("sql", query, code=2).stderr.startswith("The query failed: ")
    assert layered.git("status", "--porcelain") == ""
    assert layered.json("index")["parsed"] == 0


def test_a_wrong_name_gets_the_nearest(layered):
    assert 'Did you mean "imports"?' in layered.run("sql", "SELECT * FROM import", code=2).stderr


def test_ctrl_c_stops_a_runaway_query(layered):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
    with subprocess.Popen([EXECUTABLE, "sql", endless], cwd=layered.root) as process:
        try:
            time.sleep(1.5)
            process.send_signal(signal.SIGINT)
            assert process.wait(30) in (130, -signal.SIGINT)
        finally:
            process.kill()
