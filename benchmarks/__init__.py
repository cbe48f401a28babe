"""Times code-kit and its peers, as whole processes, on real and generated monorepos."""


class SetupError(Exception):
    """The benchmark cannot start. The message gives the cause and the way out."""
