"""The one error that users see."""


class UserError(Exception):
    """Bad usage, config or environment. Its message names the cause and the way out; a command exits with 2."""
