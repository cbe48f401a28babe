"""The code below a file's imports. It is what a parser spends its time on, so sizes follow real repositories."""

from random import Random

WORDS = (
    *("account", "address", "batch", "cart", "channel", "coupon", "customer", "device", "event", "invoice"),
    *("item", "job", "ledger", "member", "message", "order", "payment", "plan", "price", "product"),
    *("refund", "region", "report", "session", "shipment", "stock", "team", "ticket", "token", "user"),
)

# A median of 1.9 KB and a mean of 3.7 KB. medusa has 0.9 and 2.9, outline 2.2 and 4.4, theia 3.8 and 7.3.
_SIZE_MU, _SIZE_SIGMA = 7.55, 1.15
_MAX_BYTES = 200_000

_BLOCKS = (
    """
/**
 * Sums each {a} of a {b}, leaving out those that were cancelled.
 * @param entries - in any order
 */
export function total{name}(entries: ReadonlyArray<{{ {a}: number; cancelled?: boolean }}>, limit = {n}): number {{
  let total = 0;
  for (const {{ {a}, cancelled }} of entries) {{
    if (cancelled || {a} > limit) continue;
    total += Math.round({a} * 100) / 100;
  }}
  return total;
}}
""",
    """
export interface {name}Options<T = unknown> {{
  /** Identifies the {a}. */
  readonly {a}Id: string;
  {b}s?: Array<{{ id: string; value: T; tags: Record<string, string[]> }}>;
  status: "draft" | "active" | "archived";
  onChange?(next: T, previous: T | undefined): void | Promise<void>;
}}
""",
    """
export class {name}Service {{
  private readonly cache = new Map<string, Promise<unknown>>();

  constructor(private readonly baseUrl: string, private readonly retries = {n}) {{}}

  async find({a}Id: string): Promise<unknown> {{
    // Two requests for one {a} share an answer.
    if (!this.cache.has({a}Id)) {{
      this.cache.set({a}Id, fetch(`${{this.baseUrl}}/{b}s/${{{a}Id}}?retries=${{this.retries}}`));
    }}
    try {{
      return await this.cache.get({a}Id);
    }} catch (error) {{
      throw new Error(`Cannot load the {b} of ${{{a}Id}}: ${{String(error)}}`);
    }}
  }}
}}
""",
    """
export const defaults{name} = {{
  {a}: {{ pattern: /^[a-z]+(?:-[a-z0-9]+)*$/i, limit: {n}, label: "Choose a {b}" }},
  columns: ["id", "{b}_id", "created_at"].map((field, position) => ({{ field, position }})),
}} as const;
""",
)
_VIEW = """
export function {name}View({{ rows, onPick }}: {{ rows: string[]; onPick(row: string): void }}) {{
  return (
    <section className="{a}-list" aria-label="Every {b}">
      {{rows.slice(0, {n}).map((row) => (
        <button key={{row}} type="button" onClick={{() => onPick(row)}}>Open {{row}}</button>
      ))}}
    </section>
  );
}}
"""
# Looks like an import to a text search, and is none.
DECOY = '\n// Was: import { legacy } from "../legacy";\nexport const hint = `call require("./setup") first`;\n'


def body(random: Random, symbol: str, *, has_jsx: bool) -> str:
    remaining = min(random.lognormvariate(_SIZE_MU, _SIZE_SIGMA), _MAX_BYTES) - 600  # The imports take the rest.
    templates = (*_BLOCKS, _VIEW, _VIEW) if has_jsx else _BLOCKS
    blocks: list[str] = []
    while remaining > 0:
        a, b = random.choices(WORDS, k=2)
        name = f"{symbol.capitalize()}Part{len(blocks)}"
        blocks.append(random.choice(templates).format(a=a, b=b, name=name, n=random.randrange(2, 500)))
        remaining -= len(blocks[-1])
    return "".join(blocks)
