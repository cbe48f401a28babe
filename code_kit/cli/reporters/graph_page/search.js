// Finds files, folders, packages and layers by name, whatever the view is grouped by.

/** Reads a query as people paste it: `./src/a.ts:47:3`, `src\a.ts(47,3)`, `src/a.ts#L47` or `src/`. */
function parseQuery(query) {
  const [, place, line] = query.match(/^(.*?)(?:(?::|#L|\()(\d+)(?:[:,-]L?\d+)*\)?)?:?$/);
  const text = place.replaceAll("\\", "/").replace(/^(\.\.?\/)+(?=.)|(?<=.)\/$/g, "");
  return { text, line: line && Number(line) };
}

/** Gives a function that scores a name: 0 for no match, and more for a closer one. */
function scorer(query) {
  const { text } = parseQuery(query);
  const wanted = text.toLowerCase();
  const words = wanted.split(/\s+/);
  const holdsAll = (name) => words.every((word) => name.includes(word));
  const isAbsolute = /^(\w:)?\//.test(wanted);
  return (id) => {
    const path = id.toLowerCase();
    const name = path.slice(path.lastIndexOf("/") + 1);
    if (isAbsolute && wanted.endsWith(`/${path}`)) return 6 + path.length / wanted.length;
    if (!holdsAll(path) && !path.includes(query.toLowerCase())) return 0;
    const isEnd = (some) => `/${some}`.endsWith(`/${wanted}`);
    const grades = [path === wanted, isEnd(path), isEnd(path.replace(/\.\w+$/, "")), holdsAll(name), true];
    return grades.length - grades.indexOf(true) + (id.includes(text) ? 0.5 : 0) + 0.1 / path.length;
  };
}

/** The files in each folder, at any depth. */
const filesByFolder = new Map();
for (const file of files) {
  for (let end = file.path.indexOf("/"); end > 0; end = file.path.indexOf("/", end + 1)) {
    const folder = file.path.slice(0, end);
    if (!filesByFolder.has(folder)) filesByFolder.set(folder, []);
    filesByFolder.get(folder).push(file);
  }
}

/** The state that shows all of a folder's files and no others. It changes the grouping if this one splits them. */
function insideFolder(folder) {
  const members = filesByFolder.get(folder);
  const isWhole = (node) =>
    !["file", "rest"].includes(node.kind) &&
    node.files.length === members.length &&
    node.files.every(({ path }) => path.startsWith(`${folder}/`));
  const groupings = [state.grouping, ...data.groupings.keys()];
  // Where a folder is all that its parent holds, the two share a node.
  for (const isWanted of [(node) => node.id === folder && isWhole(node), isWhole]) {
    for (const grouping of groupings) {
      const around = nodesAround(data.groupings[grouping], members[0]);
      const depth = around.findIndex(isWanted);
      if (depth >= 0) return { grouping, trail: idsOf(around.slice(0, depth + 1)), selected: [] };
    }
  }
}

/** The packages or the layers, as results. */
function groupsOf(kind) {
  const grouping = data.groupings.findIndex((candidate) => candidate.kind === kind);
  if (grouping < 0) return [];
  return topNodes(data.groupings[grouping]).map(({ id, files: members }) => {
    function show() {
      const around = nodesAround(data.groupings[grouping], members[0]);
      go({
        grouping,
        trail: idsOf(
          around.slice(
            0,
            around.findIndex((node) => !node.folded),
          ),
        ),
        selected: [id],
      });
    }
    return { id, name: withoutFolder(id, kind), members, show };
  });
}

function searchPanel(query) {
  const score = scorer(query);
  const { line } = parseQuery(query);
  const matching = (results) =>
    ranked(
      results
        .map((result) => ({ ...result, score: score(result.name ?? result.id) || score(result.id) }))
        .filter((result) => result.score),
      (result) => result.score + (result.hasLine ? 0.25 : 0),
    );
  const folders = [...filesByFolder].map(([id, members]) => ({ id, members, show: () => go(insideFolder(id)) }));
  const outside = [...importsOfOutside.keys()].map((id) => ({ id, show: () => showTopic("outside", id) }));
  const ofFile = (file) => ({
    id: file.path,
    hasLine: line && file.imports.some((found) => found.line === line),
    show: () => reveal(file, line),
  });
  const lists = [
    // A comparison has one grouping, which may split a folder.
    ["Folders", matching(folders).filter(({ id }) => !data.isComparison || insideFolder(id))],
    ["Packages", matching(groupsOf("package"))],
    ["Layers", matching(groupsOf("layer"))],
    ["Files", matching(files.map(ofFile))],
    ["Outside packages", matching(outside)],
  ];
  const render = ({ id, members, show }) =>
    row(
      wrappable(id),
      members &&
        counted(
          sum(members, (file) => file.isSource),
          "file",
        ),
      show,
    );
  return [
    html(
      "h1",
      {},
      counted(
        sum(lists, ([, results]) => results.length),
        "match",
        "matches",
      ),
    ),
    // Enter takes the first row, so the list with the best match comes first.
    ranked(lists, ([, [best]]) => best?.score ?? 0).map(([title, results]) => section(title, results, render)),
  ];
}
