"""Quick fixes and renames: what `fix` and `move` plan, as edits for the editor to make."""

from collections.abc import Mapping

from lsprotocol import types

from code_kit.cli.lsp.documents import Document, uri_of
from code_kit.cli.lsp.editor import Editor
from code_kit.cli.lsp.project import OpenProject
from code_kit.errors import UserError
from code_kit.rules.rewriting.fix import plan_fix_of
from code_kit.rules.rewriting.move import plan_move
from code_kit.rules.rewriting.rewrite import Rewrite
from code_kit.wording import counted, listed

Changes = dict[str, list[types.TextEdit]]


def quick_fixes(opened: OpenProject, path: str, selection: types.Range, editor: Editor) -> list[types.CodeAction]:
    """For the violations on the selected lines."""
    actions: list[types.CodeAction] = []
    for finding, diagnostic in opened.shown_in(path) if path in opened.sources else ():
        is_selected = (
            selection.start.line <= diagnostic.range.end.line and diagnostic.range.start.line <= selection.end.line
        )
        if not (is_selected and finding.entry and (judging := opened.judging)):
            continue
        plan = opened.workspace.ask(plan_fix_of, judging.snapshot(), judging.config, finding.entry)
        edit = types.WorkspaceEdit(_changes(opened, plan.rewrite, editor))
        if plan.rewrite and not any(action.edit == edit for action in actions):
            title, kind = "; ".join(dict.fromkeys(plan.titles)), types.CodeActionKind.QuickFix
            actions.append(types.CodeAction(title, kind, [diagnostic], is_preferred=True, edit=edit))
    return actions


def rename_changes(opened: OpenProject, moves: Mapping[str, str], editor: Editor) -> Changes:
    """The editor cannot be kept from renaming, so what `move` would refuse or leave is only told."""
    if not (judging := opened.judging):
        raise UserError("the project cannot be judged.")
    plan = opened.workspace.ask(plan_move, judging.snapshot(), judging.config, moves)
    warnings = []
    if added := [f"{it.entry.source}:{it.line}" for it in plan.added]:
        warnings.append(f"this rename adds {counted(len(added), 'violation')}: {listed(added, 3)}.")
    if plan.left:
        warnings.append(f"left to do by hand: {listed([note.located() for note in plan.left], 3)}")
    for warning in warnings:
        editor.show(warning, types.MessageType.Warning)
    return _changes(opened, plan.rewrite, editor)


def _changes(opened: OpenProject, rewrite: Rewrite, editor: Editor) -> Changes:
    changes = {}
    for path, file in rewrite.items():
        document = opened.sources.get(path) or Document(uri_of(opened.project, path), file.old, editor.codec)
        edits = [types.TextEdit(document.range_of(start, end), text.decode()) for start, end, text in file.edits]
        changes[document.uri] = edits
    return changes
