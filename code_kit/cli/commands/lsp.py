import click


@click.command("lsp")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # Many editors add it.
def command() -> int:
    """Serve an editor through the Language Server Protocol, on stdin and stdout.

    It underlines violations in unsaved text, offers quick fixes, and rewrites imports when a file is renamed.

    \b
    Example:
      code-kit lsp
    """
    from code_kit.cli.lsp.server import serve  # The list of commands imports this module, and pygls is slow.

    return serve()
