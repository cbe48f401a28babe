import pytest
from analyzer.memory import CASES, Memory, imports_of


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_model_written_case(case):
    snapshot = Memory(case["files"], case.get("symlinks"))
    for source, expected in case["expect"].items():
        found = {row["specifier"]: row for row in imports_of(snapshot, source)}
        assert found.keys() == {want["specifier"] for want in expected}
        for want in expected:
            assert want.items() <= found[want["specifier"]].items()
