// Sums, orders and searches that know nothing of the page.

const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** A copy, with the highest score first. */
const ranked = (items, score) =>
  items
    .map((item) => [score(item), item])
    .sort((a, b) => b[0] - a[0])
    .map(([, item]) => item);

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

const distinct = (items) => [...new Set(items)];

/** The fewest edges that lead from `start` to `end`, at least one. Empty if none do. */
function shortestPath(edges, start, end) {
  const outgoing = grouped(edges, (edge) => edge.from);
  const paths = new Map([[start, []]]);
  for (const [node, path] of paths) {
    for (const edge of outgoing.get(node) ?? []) {
      if (edge.to === end) return [...path, edge];
      if (!paths.has(edge.to)) paths.set(edge.to, [...path, edge]);
    }
  }
  return [];
}
