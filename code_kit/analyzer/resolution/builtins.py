"""The modules that a JavaScript runtime provides."""

# Node's modules that need no `node:`. Newer ones, such as `test` and `sqlite`, are packages without it.
BARE_BUILTINS = frozenset(
    "assert assert/strict async_hooks buffer child_process cluster console constants crypto dgram "  # noqa: SIM905
    "diagnostics_channel dns dns/promises domain events fs fs/promises http http2 https inspector inspector/promises "
    "module net os path path/posix path/win32 perf_hooks process punycode querystring readline readline/promises repl "
    "stream stream/consumers stream/promises stream/web string_decoder sys timers timers/promises tls trace_events tty "
    "url util util/types v8 vm wasi worker_threads zlib".split()
)
BUILTIN_SCHEMES = ("node:", "bun:", "cloudflare:")


def spellings(specifier: str) -> set[str]:
    """Both ways to write a builtin: `fs` and `node:fs`."""
    bare = specifier.removeprefix("node:")
    return {bare, "node:" + bare} if bare in BARE_BUILTINS else {specifier}
