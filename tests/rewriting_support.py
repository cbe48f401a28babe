"""Runs `fix` and `move` in this process, on a Repo."""

from code_kit.index.graph import where
from code_kit.index.project import locate
from code_kit.index.workspace import ask_once
from code_kit.rules.config.loading import load_config
from code_kit.rules.config.model import NO_RULES
from code_kit.rules.rewriting.fix import plan_fix
from code_kit.rules.rewriting.move import plan_move
from code_kit.rules.rewriting.relocation import checked_move
from code_kit.rules.rewriting.writing import write


def ask(repo, work):
    """`work` takes the workspace, the working tree and the config."""
    project = locate(str(repo.root))
    config = load_config(project) or NO_RULES
    return ask_once(project, lambda workspace: work(workspace, workspace.tree, config))


def fix(repo, files=None):
    plan = ask(repo, lambda *given: plan_fix(*given, files))
    write(locate(str(repo.root)), plan.rewrite | plan.baseline)
    return plan


def move(repo, source, destination):
    project = locate(str(repo.root))
    old, new = checked_move(project, source, destination, str(repo.root))
    plan = ask(repo, lambda *given: plan_move(*given, {old: new}))
    write(project, plan.rewrite | plan.baseline, (old, new))
    return plan


def edges(repo):
    """Each import that leads to a file, with its line and kind."""

    def imports(workspace, tree, config):
        return workspace.graph(config.graph_options, tree).imports(where.ALL, where.OF_A_FILE)

    return sorted((found.source, found.line, found.kind, found.target) for found in ask(repo, imports))


def left(plan):
    return [note.located() for note in plan.left]


def all_files(repo):
    paths = (path for path in repo.root.rglob("*") if ".git" not in path.relative_to(repo.root).parts)
    return {str(path.relative_to(repo.root)): path.is_file() and path.read_bytes() for path in paths}
