// The files and imports that data.py wrote, and the view that sums them up for one set of nodes.

const data = JSON.parse(byId("data").textContent);

// More nodes than this cannot be read, so the rest wait behind one that opens.
const MAX_NODES = 150;
const LAYER_COLOURS = 8;

const notSources = new Set(data.notSources);
const files = data.paths.map((path, number) => ({
  number,
  path,
  layer: data.layers.names[data.layers.ofFile[number]],
  isSource: !notSources.has(number),
  weight: 0,
}));
const imports = data.imports.map(([from, to, line, specifier, mark, change = "", violations = []]) => ({
  from: files[from],
  to: files[to], // None for an outside package.
  line,
  specifier: data.specifiers[specifier],
  mark: data.marks[mark], // Empty for an eager import.
  loads: ["", "lazy"].includes(data.marks[mark]),
  change,
  violations,
}));
const layerNames = data.layers.names.filter(Boolean);

// The weight decides which nodes stay in a crowded view. One with a violation always should.
for (const found of imports) {
  for (const file of [found.from, found.to]) if (file) file.weight += found.violations.length ? imports.length : 1;
}

const violationsIn = (lines) => sum(lines, (found) => found.violations.length);

const layerColour = (layer) => (layer ? `var(--layer-${layerNames.indexOf(layer) % LAYER_COLOURS})` : "var(--line)");

/** A gradient with a band for each layer, as high as its share of the node's files. */
function layerStripe(node) {
  let done = 0;
  const percent = (count) => `${(100 * (done += count)) / node.files.length}%`;
  const bands = [...node.layers].map(([layer, inside]) => `${layerColour(layer)} 0 ${percent(inside.length)}`);
  return `linear-gradient(${bands.join(",")})`;
}

function makeNode(id, kind, members, folder = "") {
  const cut = kind === "layer" ? 0 : id.lastIndexOf("/") + 1;
  const layers = grouped(members, (file) => file.layer);
  return {
    id,
    kind,
    files: members,
    name: id.slice(cut),
    fullPrefix: id.slice(0, cut),
    prefix: id.slice(folder.length, cut),
    size: sum(members, (file) => file.isSource),
    layers,
    layer: layers.size === 1 ? members[0].layer : "",
  };
}

/** The subfolders and files directly in the deepest folder that holds all these files. */
function nodesByPath(members) {
  const [first, last] = [members[0].path, members.at(-1).path]; // Files are sorted by path.
  let folder = first.slice(0, first.lastIndexOf("/") + 1);
  while (!last.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, "");
  const childOf = ({ path }) => path.slice(0, path.indexOf("/", folder.length) + 1 || undefined);
  return [...grouped(members, childOf)].map(([child, inside]) =>
    child.endsWith("/")
      ? makeNode(child.slice(0, -1), "folder", inside, folder)
      : makeNode(child, "file", inside, folder),
  );
}

function topNodes({ kind, depth, names, ofFile }) {
  if (kind === "file" && files.length > MAX_NODES) return nodesByPath(files);
  const nodes = [...grouped(files, (file) => ofFile[file.number])].map(([name, members]) =>
    makeNode(names[name], kind, members),
  );
  // A folder above the depth stands only for the files directly in it.
  const hasSubfolders = ({ id }) =>
    id === "." || (id.split("/").length < depth && names.some((name) => name.startsWith(`${id}/`)));
  for (const node of nodes) if (kind === "folder" && hasSubfolders(node)) node.name += "/*";
  return nodes;
}

function withRestFolded(nodes) {
  if (nodes.length <= MAX_NODES) return nodes;
  const heaviest = ranked(nodes, (node) => sum(node.files, (file) => file.weight));
  const folded = heaviest.splice(MAX_NODES - 1);
  const rest = makeNode(
    `${formatted(folded.length)} more`,
    "rest",
    folded.flatMap((node) => node.files),
  );
  return [...heaviest, { ...rest, folded }];
}

/** The nodes at the top, and those in each opened one. `trail` holds the ids of the opened nodes. */
function descend(grouping, trail) {
  const floors = [withRestFolded(topNodes(grouping))];
  const opened = [];
  for (const id of trail) {
    const node = floors.at(-1).find((candidate) => candidate.id === id);
    if (!node || node.kind === "file") break;
    opened.push(node);
    floors.push(withRestFolded(node.folded ?? nodesByPath(node.files)));
  }
  return { floors, opened };
}

/** The trail to the view in which a node is one that `isWanted`, on the way down to a file. */
function trailTo(grouping, file, isWanted) {
  for (const trail = []; ;) {
    const node = descend(grouping, trail)
      .floors.at(-1)
      .find((candidate) => candidate.files.includes(file));
    if (node.kind === "file" || isWanted(node)) return { trail, node };
    trail.push(node.id);
  }
}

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
  const lines = imports.filter(
    (found) =>
      (withTypes || found.loads) && (nodeOf[found.from.number].isInside || nodeOf[found.to?.number]?.isInside),
  );
  const edges = [];
  for (const [from, fromLines] of grouped(lines, (found) => nodeOf[found.from.number])) {
    for (const [to, between] of grouped(fromLines, (found) => nodeOf[found.to?.number] ?? from)) {
      if (to === from) {
        from.own = between;
        continue;
      }
      const change = between.every((found) => found.change === between[0].change) ? between[0].change : "";
      const edge = { from, to, lines: between, count: between.length, violations: violationsIn(between), change };
      edges.push(edge);
      from.outgoing.push(edge);
      to.incoming.push(edge);
    }
  }
  // The folded nodes have nothing in common, so as one node they would close cycles that do not exist.
  const isDrawn = (node) => node.isInside && node.kind !== "rest";
  const drawn = edges.filter((edge) => isDrawn(edge.from) && isDrawn(edge.to));
  return { opened, lines, allEdges: edges, edges: drawn, ...arrange(floors.at(-1), drawn) };
}

const sizeText = (node) => (node.kind === "file" ? "" : counted(node.size, "file"));

const violationsFrom = (node) => violationsIn(node.own) + sum(node.outgoing, (edge) => edge.violations);

/** What sets an edge apart, which is also the class that colours it. */
function toneOf(edge) {
  if (edge.violations && edge.change !== "removed") return "violation";
  return edge.closesCycle ? "cycle" : edge.change;
}

function edgeText(edge) {
  const facts = [counted(edge.count, "import"), edge.change, edge.violations && counted(edge.violations, "violation")];
  return `${edge.from.id} → ${edge.to.id}: ${[...facts, edge.closesCycle && "closes a cycle"].filter(Boolean).join(", ")}`;
}
