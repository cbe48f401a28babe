// Sums the imports up into the edges between one set of nodes.

/**
 * The nodes inside the last opened one, in order, with the edges between them.
 * A node's `outgoing` and `incoming` also hold its edges with the nodes outside, each as near as the trail shows it.
 */
function makeView(grouping, trail, withTypes) {
  const { floors, opened } = descend(grouping, trail);
  const nodeOf = [];
  floors.forEach((nodes, floor) => {
    for (const node of nodes) {
      Object.assign(node, { floor, isInside: floor === opened.length, outgoing: [], incoming: [], own: [] });
      for (const file of node.files) nodeOf[file.number] = node;
    }
  });
  const isShown = (found) => withTypes || loads(found);
  const touchesView = (found) => nodeOf[found.from.number].isInside || nodeOf[found.to?.number]?.isInside;
  const lines = imports.filter((found) => !found.isUndrawn && isShown(found) && touchesView(found));
  const allEdges = [];
  for (const [from, fromLines] of grouped(lines, (found) => nodeOf[found.from.number])) {
    for (const [to, between] of grouped(fromLines, (found) => nodeOf[found.to?.number] ?? from)) {
      if (to === from) from.own = between;
      else allEdges.push(connect(from, to, between));
    }
  }
  const nodes = floors.at(-1);
  for (const alike of grouped(nodes, (node) => withoutFolder(node.name, node.kind)).values()) {
    for (const node of alike) node.hasNamesake = alike.length > 1;
  }
  const edges = allEdges.filter((edge) => edge.from.isInside && edge.to.isInside);
  const inside = nodes.flatMap((node) => node.files);
  return { opened, files: inside, lines, isShown, allEdges, edges, ...arrange(nodes, edges) };
}

function connect(from, to, lines) {
  const change = lines.every((found) => found.change === lines[0].change) ? lines[0].change : "";
  const edge = { from, to, lines, count: lines.length, violations: violationsIn(lines), change };
  from.outgoing.push(edge);
  to.incoming.push(edge);
  return edge;
}

/** How many edges the view would have if no nodes were folded. */
function countUnfolded(view) {
  const nodes = view.nodes.flatMap((node) => node.folded ?? [node]);
  const numberOf = new Map(nodes.flatMap((node, number) => node.files.map((file) => [file, number])));
  const ends = view.lines.map((found) => [numberOf.get(found.from), numberOf.get(found.to)]);
  return new Set(ends.filter(([from, to]) => from >= 0 && to >= 0 && from !== to).map(String)).size;
}

/** For an edge that closes a cycle, a shortest way from its end back to its start. */
function restOfCycle(view, edge) {
  if (!edge?.closesCycle) return [];
  const inside = view.edges.filter(({ from, to }) => from.tangle === edge.from.tangle && to.tangle === from.tangle);
  return shortestPath(inside, edge.to, edge.from);
}

/** Those that lie on none of its edges. */
const violationsInside = (node) => violationsIn(node.own) + violationsIn(node.files);

const violationsFrom = (node) => violationsInside(node) + sum(node.outgoing, (edge) => edge.violations);

/** What sets an edge apart, which is also the class that colours it. */
function toneOf(edge) {
  if (edge.violations) return "violation";
  return edge.closesCycle ? "cycle" : edge.change;
}
