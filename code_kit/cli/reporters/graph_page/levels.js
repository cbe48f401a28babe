// Orders nodes so that imports point down, and picks the few edges that show the structure.

const FEW_EDGES = 24;
const MAX_CYCLE_ARROWS = 6;
const MAX_VIOLATION_ARROWS = 40;
// Level 0 holds the nodes without edges. The folded nodes get a row of their own between that and the others.
const REST_LEVEL = 0.5;

/** Sorts the nodes, importers first. Gives each a `level` and a `tangle`, and marks the edges that point back up. */
function arrange(allNodes, allEdges) {
  // The folded nodes have nothing in common, so as one node they would close cycles that do not exist.
  const nodes = allNodes.filter((node) => !node.folded);
  const edges = allEdges.filter((edge) => !edge.from.folded && !edge.to.folded);
  const reach = reachable(nodes, edges);
  const firstOfTangle = (node) => nodes.find((other) => reach.get(node).has(other) && reach.get(other).has(node));
  // A node reaches more than any node that it imports from outside its tangle.
  const groups = ranked([...grouped(nodes, firstOfTangle).values()], ([node]) => reach.get(node).size).map(untangled);
  // A comparison holds only the changed edges, which tell nothing about cycles.
  const tangles = data.isComparison ? [] : groups.filter((group) => group.length > 1);
  for (const tangle of tangles) for (const node of tangle) node.tangle = tangle;

  const order = groups.flat();
  order.forEach((node, position) => (node.position = position));
  const pointsDown = (edge) => edge.from.position < edge.to.position;
  for (const edge of edges) edge.closesCycle = !pointsDown(edge) && Boolean(edge.from.tangle);
  const downwards = grouped(edges.filter(pointsDown), (edge) => edge.from);
  const connected = new Set(allEdges.flatMap((edge) => [edge.from, edge.to]));
  for (const node of [...order].reverse()) {
    const below = (downwards.get(node) ?? []).map((edge) => edge.to.level);
    node.level = connected.has(node) ? 1 + Math.max(0, ...below) : 0;
  }
  const main = mainEdges(nodes, edges, downwards);
  shortenArrows(order, edges.filter(pointsDown), main.filter(pointsDown));
  const rest = allNodes.filter((node) => node.folded);
  for (const node of rest) node.level = connected.has(node) ? REST_LEVEL : 0;
  const ofRest = allEdges.filter((edge) => edge.from.folded || edge.to.folded);
  const shownOfRest = ofRest.filter((edge) => edge.violations || edge.change || allEdges.length <= FEW_EDGES);
  const sorted = ranked([...order, ...rest], (node) => Math.sign(node.level));
  return { nodes: sorted, tangles, mainEdges: [...main, ...shownOfRest] };
}

/** Lifts a node to just below its importers, unless more arrows start at it than end there. */
function shortenArrows(order, edges, arrows) {
  const incoming = grouped(edges, (edge) => edge.to);
  for (const node of order) {
    if (incoming.has(node) && sum(arrows, (edge) => (edge.to === node) - (edge.from === node)) >= 0) {
      node.level = Math.min(...incoming.get(node).map((edge) => edge.from.level)) - 1;
    }
  }
}

/** For each node, itself and all that it leads to. */
function reachable(nodes, edges) {
  const outgoing = grouped(edges, (edge) => edge.from);
  const from = (start) => {
    const reached = new Set([start]);
    for (const node of reached) for (const edge of outgoing.get(node) ?? []) reached.add(edge.to);
    return reached;
  };
  return new Map(nodes.map((node) => [node, from(node)]));
}

/** Orders a tangle so that few imports point up, by moving one node at a time to its best place. */
function untangled(tangle) {
  // The rules say that a violation is the import that points the wrong way, however many there are.
  const weightOf = (edge) => Math.max(0, edge.count - edge.violations) + 0.01;
  const weights = new Map(
    tangle.map((node) => [node, new Map(node.outgoing.map((edge) => [edge.to, weightOf(edge)]))]),
  );
  const pull = (node, other) => (weights.get(node).get(other) ?? 0) - (weights.get(other).get(node) ?? 0);
  const order = ranked(tangle, (node) => sum(tangle, (other) => Math.sign(pull(node, other))));
  for (let pass = 0; pass < 8; pass++) {
    for (const node of tangle) {
      const current = order.indexOf(node);
      order.splice(current, 1);
      const costs = [0];
      for (const other of order) costs.push(costs.at(-1) + pull(node, other));
      const least = Math.min(...costs);
      order.splice(costs[current] - least < 1e-6 ? current : costs.indexOf(least), 0, node);
    }
  }
  return order;
}

/** Violations, the worst edges that close a cycle, and for each node the heaviest edges that no longer path implies. */
function mainEdges(nodes, edges, downwards) {
  if (edges.length <= FEW_EDGES || data.isComparison) return edges;
  const heaviest = (some, most) => ranked(some, (edge) => edge.count).slice(0, most);
  const reach = reachable(nodes, [...downwards.values()].flat());
  const direct = [...downwards.values()].flatMap((siblings) =>
    siblings.filter((edge) => !siblings.some((other) => other !== edge && reach.get(other.to).has(edge.to))),
  );
  const heaviestAt = (end) => [...grouped(direct, (edge) => edge[end]).values()].flatMap((some) => heaviest(some, 1));
  return [
    ...new Set([
      ...heaviestAt("from"),
      ...heaviestAt("to"),
      ...heaviest(edges, FEW_EDGES / 4),
      ...heaviest(
        edges.filter((edge) => edge.closesCycle),
        MAX_CYCLE_ARROWS,
      ),
      ...heaviest(
        edges.filter((edge) => edge.violations),
        MAX_VIOLATION_ARROWS,
      ),
    ]),
  ];
}
