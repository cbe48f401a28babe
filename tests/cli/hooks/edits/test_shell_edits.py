import os
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from code_kit.analyzer.shell.commands import commands_in
from code_kit.cli.hooks.edits.shell import edits_of


def predicted(script):
    files = {}
    for edit in edits_of(commands_in(script, ".")):
        path = os.path.normpath(edit.path)
        files[path] = edit.apply(files.get(path))
    return files


@pytest.mark.parametrize(
    "script",
    [
        "cat > a.ts <<'EOF'\nimport '$a'\nEOF",
        "cat <<EOF>a.ts\nEOFX \\$b \\`\nEOF\necho done",
        "cat <<-EOF > 'a b.ts'\n\tone\n\tEOF\n",
        "cat <<A >a.ts; cat <<B >b.ts\none\nA\ntwo\nB",
        'mkdir -p sub && cd sub && cat > a.ts << "END"\nit\'s <<EOF\nEND\ncat >> a.ts <<EOF\nmore\nEOF',
        "mkdir sub; (cd sub; echo one > a.ts); echo -n two > a.ts",
        "cat <<'EOF' | tee a.ts b.ts >/dev/null\none\nEOF",
        "tee a.ts <<< one; tee -a a.ts <<EOF 2>/dev/null\ntwo\nEOF",
        "echo 'a <<EOF' > a.ts\necho $((1 << 2))\ncat > b.ts <<EOF\none\nEOF",
        "env A=1 bash -c \"printf '%s\\n' one two > a.ts\"",
        "sh <<'OUTER'\ncat > a.ts <<EOF\none\nEOF\nOUTER",
        "echo \"$(cat <<'EOF'\nnot > a.ts\nEOF\n)\" | wc -l",
        'echo one > "$PWD/a.ts"',
        "# cat > a.ts <<EOF\ntrue",
        "true; " * 2000 + "true && " * 2000 + "echo one > a.ts",
    ],
    ids=lambda script: script[:40],
)
def test_it_predicts_what_bash_writes(script, tmp_path):
    subprocess.run(["bash", "-c", script], cwd=tmp_path, check=True, capture_output=True)
    written = {str(path.relative_to(tmp_path)): path.read_text() for path in tmp_path.rglob("*.ts")}
    assert predicted(script) == written


def test_a_patch_through_the_shell_starts_at_its_folder():
    script = "cd sub && apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: a.ts\n+one\n*** End Patch\nEOF"
    assert predicted(script) == {"sub/a.ts": "one\n"}


PIECES = [
    "cat",
    "tee",
    "echo",
    "printf",
    "sh -c",
    "cd",
    "env",
    "<<",
    "<<-",
    "<<<",
    "EOF",
    "a.ts",
    ">",
    ">>",
    "|",
    "&&",
    *"'\"`()$\\ \n#é",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from(["", " "]))
def test_any_script_is_read_without_failing(pieces, separator):
    assert all(isinstance(content, str) for content in predicted(separator.join(pieces)).values())
