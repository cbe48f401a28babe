// The panel for a selected group, edge, tangle of files or outside package.

function nodeHeading(node) {
  const layers = [...node.layers.keys()].filter(Boolean).join(", ");
  const facts = [
    sizeText(node),
    layers && `${node.layer ? "layer" : "partly in"} ${layers}`,
    node.tangle && `in a cycle of ${node.tangle.length} boxes`,
  ];
  return [html("h1", {}, wrappable(node.id)), html("p", {}, joined(facts))];
}

function groupPanel(view, node) {
  const gravest = (edges) => ranked(edges, (edge) => edge.violations * imports.length + edge.count);
  const ownLines = node.files.flatMap((file) => file.imports);
  const tangles = distinct(node.files.map((file) => file.tangle)).filter(Boolean);
  return [
    nodeHeading(node),
    node.folded && note("The least connected of this view. Cycles of boxes that pass through them are not marked."),
    html("button", { class: "control primary", onclick: () => open(node) }, "Look inside"),
    narrowedNote(),
    hiddenNote(view, distinct([...ownLines, ...node.files.flatMap((file) => file.importers)])),
    violationSection("Violations", ownLines, node.files, 3),
    section("Imports", gravest(node.outgoing), (edge) => edgeRow(edge, "to"), { tone: "outgoing", isAlways: true }),
    section("Imported by", gravest(node.incoming), (edge) => edgeRow(edge, "from"), {
      tone: "incoming",
      isAlways: true,
    }),
    section(FILE_CYCLES, tangles, tangleRow),
    outsideSection(ownLines.filter(view.isShown)),
  ];
}

function outsideSection(lines) {
  const uses = grouped(
    lines.filter((found) => found.outside),
    (found) => found.outside,
  );
  const render = ([name, own]) => row(name, formatted(own.length), () => showTopic("outside", name));
  return section(
    "Outside packages",
    ranked([...uses], ([, own]) => own.length),
    render,
  );
}

function narrowedNote() {
  if (!data.isNarrowed) return undefined;
  return note(`Only the imports in this map are listed: ${data.notes.join("; ")}.`);
}

function edgePanel(view, edge) {
  const end = (node) => link(node.id, () => select(node));
  const others = edge.lines.filter((found) => !found.violations.length);
  const title = others.length < edge.count ? "Other import lines" : "Import lines";
  return [
    html("h1", {}, end(edge.from), " → ", end(edge.to)),
    html("p", {}, joined(edgeFacts(edge))),
    section("The rest of the cycle", restOfCycle(view, edge), edgeRow, { tone: "cycle" }),
    violationSection("Violations", edge.lines, [], FIRST_LINES),
    section(title, others, lineRow, { first: FIRST_LINES }),
  ];
}

/** Takes the path of one of its files. */
function tanglePanel(view, path) {
  const file = files.find((candidate) => candidate.path === path);
  if (!file?.tangle) return undefined;
  const { tangle } = file;
  const inside = tangle.files.flatMap(({ imports }) =>
    imports.filter(({ to, mark }) => to?.tangle === tangle && !mark),
  );
  return [
    html(
      "h1",
      {},
      tangle.size > 1 ? `${counted(tangle.size, "file")} that load each other` : "A file that loads itself",
    ),
    note("For the imports to remove, run: code-kit cycles"),
    narrowedNote(),
    section("One of its cycles", shortestPath(inside, file, file), lineRow, { tone: "cycle", first: FIRST_LINES }),
    section("Files", tangle.files, fileRow, { first: FIRST_LINES }),
  ];
}

function outsidePanel(view, name) {
  const lines = importsOfOutside.get(name);
  if (!lines) return undefined;
  return [
    html("h1", {}, name),
    html("p", {}, "An outside package or a builtin"),
    narrowedNote(),
    hiddenNote(view, lines),
    importerSection("Imported by", byImporter(lines.filter(view.isShown)), { first: FIRST_LINES }),
  ];
}

/** The panels for what has no place in the picture. */
const TOPIC_PANELS = new Map([
  ["tangle", tanglePanel],
  ["outside", outsidePanel],
]);
