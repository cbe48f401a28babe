"""The commands that a project runs on each edited file."""

import os
from collections.abc import Iterator

from code_kit.analyzer.shell.quoting import with_variable
from code_kit.documents import strings
from code_kit.index.project import on_disk
from code_kit.rules.team.ownership import Team
from code_kit.rules.team.running import MISSING, Runner
from code_kit.rules.team.writes import applies_to

POST_EDIT_SECONDS = 80
_VARIABLE = "CODE_KIT_FILE"


def post_edit_failures(team: Team, path: str, runner: Runner) -> Iterator[str]:
    if not os.path.isfile(team.project.absolute(path)):
        return
    # The name travels in a variable, so that no shell ever reads it as code. A leading dash would make it an option.
    name = on_disk(".", path)
    env = {_VARIABLE: name if path.startswith(("-", "+", "@")) else name[2:]}
    for entry in team.document["postEdit"]:
        for command in strings(entry["run"]) if applies_to(entry, [path]) else ():
            script = with_variable(command, "{file}", _VARIABLE)
            outcome = runner.run(script, team.project.root, POST_EDIT_SECONDS, env, command.replace("{file}", path))
            if outcome.code not in (0, MISSING):
                yield outcome.summary
