"""The coding agents. Each is a module here with a `HOST`, and a name in `NAMES`. A hook loads only its own."""

from code_kit.cli.hosts.host import Host, Payload

NAMES = ("claude", "codex", "gemini", "cursor", "copilot")
DEFAULT = NAMES[0]


def host_named(name: str) -> Host:
    host: Host = __import__(f"{__name__}.{name if name in NAMES else DEFAULT}", fromlist=["HOST"]).HOST
    return host


def all_hosts() -> list[Host]:
    return list(map(host_named, NAMES))


def detect_host(payload: Payload, named: str) -> Host:
    """The payload wins over `--host`, since some hosts also run the hooks in another's settings."""
    candidates = map(host_named, [named, *(name for name in NAMES if name != DEFAULT)])
    return next((host for host in candidates if host.sent(payload, named)), host_named(named))
