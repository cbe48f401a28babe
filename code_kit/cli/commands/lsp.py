import click

lazy from code_kit.cli.lsp.server import serve


@click.command("lsp")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # Many editors add it.
def command() -> int:
    """Serve an editor through the Language Server Protocol, on stdin and stdout.

    It underlines violations in unsaved text, offers quick fixes, and rewrites imports when a file is renamed.

    Each file belongs to the nearest config above it, so one server serves any number of roots. Without a config it
    reads and writes nothing. The config, the baseline, tsconfigs and manifests count once they are saved.

    Changes on disk are seen at once where the editor watches files. The server also asks git: at most every 2 s, for
    at most 2.5% of the time, and down to once a minute while nobody types. An edit's new imports are judged first,
    and then each rule that needs the whole graph and sees a change.

    The advice is the rule's own: the ways out that need the whole graph are in `baseline` and the hook. Quick fixes
    and renames do not edit the baseline. For renames, Neovim needs a file manager that sends willRenameFiles.

    \b
    Example:
      code-kit lsp
    """
    return serve()
