// Puts the files into nodes: the groups at the top, and the folders and files inside each.

// More nodes than this cannot be read, so the rest wait behind one that opens.
const MAX_NODES = 150;

/** A package that shares its name with another has its folder behind it, in brackets. */
const withoutFolder = (name, kind) => (kind === "package" ? name.split(" (")[0] : name);

/** Where a node's own name starts in its id. */
function nameStart(id, kind) {
  if (kind === "layer") return 0;
  return withoutFolder(id, kind).replace(/\/\*$/, "").lastIndexOf("/") + 1;
}

function makeNode(id, kind, members, folder = "") {
  const cut = nameStart(id, kind);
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
  let folder = members[0].path.replace(/[^/]*$/, "");
  for (const { path } of members) while (!path.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, "");
  const childOf = ({ path }) => path.slice(0, path.indexOf("/", folder.length) + 1 || undefined);
  return [...grouped(members, childOf)].map(([child, inside]) =>
    child.endsWith("/")
      ? makeNode(child.slice(0, -1), "folder", inside, folder)
      : makeNode(child, "file", inside, folder),
  );
}

function topNodes({ kind, names, ofFile }) {
  if (kind === "file" && files.length > MAX_NODES) return nodesByPath(files);
  // A folder above the depth stands only for the files directly in it.
  const isPartial = (name) => kind === "folder" && (name === "." || names.some((it) => it.startsWith(`${name}/`)));
  return [...grouped(files, (file) => names[ofFile[file.number]])].map(([name, members]) =>
    makeNode(isPartial(name) ? `${name}/*` : name, kind, members),
  );
}

function withRestFolded(nodes) {
  if (nodes.length <= MAX_NODES) return nodes;
  const heaviest = ranked(nodes, (node) => sum(node.files, (file) => file.weight));
  const folded = heaviest.splice(MAX_NODES - 1);
  const members = folded.flatMap((node) => node.files);
  return [...heaviest, { ...makeNode(`${formatted(folded.length)} more`, "rest", members), folded }];
}

const nodesIn = (node) => withRestFolded(node.folded ?? nodesByPath(node.files));

/** The nodes at the top, and those in each opened one. `trail` holds the ids of the opened nodes. */
function descend(grouping, trail) {
  const floors = [withRestFolded(topNodes(grouping))];
  const opened = [];
  for (const id of trail) {
    const node = floors.at(-1).find((candidate) => candidate.id === id);
    if (!node || node.kind === "file") break;
    opened.push(node);
    floors.push(nodesIn(node));
  }
  return { floors, opened };
}

/** The nodes that hold a file, from the top down to its own. */
function nodesAround(grouping, file) {
  const holder = (nodes) => nodes.find((node) => node.files.includes(file));
  const around = [holder(withRestFolded(topNodes(grouping)))];
  while (around.at(-1).kind !== "file") around.push(holder(nodesIn(around.at(-1))));
  return around;
}

const idsOf = (nodes) => nodes.map((node) => node.id);
