"""All that is asked of git."""

from code_kit.index.git.process import (
    GitError,
    Process,
    attempt,
    fields,
    find_commit,
    finish,
    read_blob,
    run,
    start,
    stop,
)

__all__ = ["GitError", "Process", "attempt", "fields", "find_commit", "finish", "read_blob", "run", "start", "stop"]
