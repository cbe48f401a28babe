// The details beside the picture: an overview, a node, the import lines of an edge, or what a search found.

const FIRST_ROWS = 8;
const FIRST_LINES = 50;
const MORE_ROWS = 200;

function overviewPanel(view) {
  const place = view.opened.at(-1);
  const violating = [
    ...view.allEdges.filter((edge) => edge.from.isInside).map((edge) => [edge.violations, () => edgeRow(edge, "both")]),
    ...view.nodes.map((node) => [violationsIn(node.own), (count) => nodeRow(node, count, "violation", "in ")]),
  ].filter(([count]) => count);
  const used = view.nodes.filter((node) => node.incoming.length);
  const closing = ranked(
    view.edges.filter((edge) => edge.closesCycle),
    (edge) => edge.count,
  );
  const changed = (change) => view.allEdges.filter((edge) => edge.change === change);
  const figure = (number, noun, tone) =>
    html(
      "div",
      { class: number ? tone : undefined },
      html("b", {}, formatted(number)),
      number === 1 ? noun : `${noun}s`,
    );
  return [
    html("h1", {}, place?.id ?? data.project),
    data.notes.map((note) => html("p", {}, note)),
    html(
      "div",
      { class: "figures" },
      figure(
        sum(view.nodes, (node) => node.size),
        "file",
      ),
      figure(view.lines.length, "import"),
      figure(sum(view.nodes, violationsFrom), "violation", "violation"),
      !data.isComparison && figure(view.tangles.length, "cycle", "cycle"),
    ),
    section("Added", changed("added"), (edge) => edgeRow(edge, "both")),
    section("Removed", changed("removed"), (edge) => edgeRow(edge, "both")),
    section(
      "Where rules are broken",
      ranked(violating, ([count]) => count),
      ([count, render]) => render(count),
    ),
    section("Dependencies that close a cycle", closing, (edge) => edgeRow(edge, "both")),
    section("Most imported", ranked(used, importsOf), (node) => nodeRow(node, importsOf(node))),
  ];
}

const importsOf = (node) => sum(node.incoming, (edge) => edge.count);

function nodePanel(node) {
  const layers = [...node.layers.keys()].filter(Boolean).join(", ");
  const facts = [
    sizeText(node),
    layers && `${node.layer ? "layer" : "partly in"} ${layers}`,
    node.tangle && `in a cycle of ${node.tangle.length}`,
  ];
  const heading = [html("h1", {}, node.id), html("p", {}, facts.filter(Boolean).join(" · "))];
  if (node.kind === "file") {
    const linesOf = (edges) => edges.flatMap((edge) => edge.lines);
    const own = [...node.own, ...linesOf(node.outgoing)].sort((a, b) => a.line - b.line);
    return [
      heading,
      section("Imports", own, lineRow, { tone: "outgoing", first: FIRST_LINES }),
      section("Imported by", linesOf(node.incoming), lineRow, { tone: "incoming" }),
    ];
  }
  const gravest = (edges) => ranked(edges, (edge) => edge.violations * imports.length + edge.count);
  return [
    heading,
    html("button", { class: "control primary", onclick: () => open(node) }, "Look inside"),
    section(
      "Violations inside",
      node.own.filter((found) => found.violations.length),
      lineRow,
    ),
    section("Imports", gravest(node.outgoing), (edge) => edgeRow(edge, "to"), { tone: "outgoing" }),
    section("Imported by", gravest(node.incoming), (edge) => edgeRow(edge, "from"), { tone: "incoming" }),
  ];
}

function edgePanel(edge) {
  const end = (node) => html("button", { class: "link", onclick: () => select(node) }, node.id);
  const facts = [
    edge.change,
    edge.violations && counted(edge.violations, "violation"),
    edge.closesCycle && "closes a cycle",
  ];
  return [
    html("h1", {}, end(edge.from), " → ", end(edge.to)),
    html("p", {}, [counted(edge.count, "import"), ...facts].filter(Boolean).join(" · ")),
    section(
      "Import lines",
      ranked(edge.lines, (found) => found.violations.length),
      lineRow,
      { first: FIRST_LINES },
    ),
  ];
}

function searchPanel(view, grouping, query) {
  const matches = matcher(query);
  const inName = (path) => matches(path.slice(path.lastIndexOf("/") + 1));
  const bestFirst = (items, pathOf) => ranked(items, (item) => 1000 * inName(pathOf(item)) - pathOf(item).length);
  const here = bestFirst(
    view.nodes.filter((node) => matches(node.id)),
    (node) => node.id,
  );
  const shown = new Set(here.map((node) => node.id));
  const places = bestFirst(
    [...placesIn(grouping)].filter(([id]) => matches(id) && !shown.has(id)),
    ([id]) => id,
  );
  const found = bestFirst(
    files.filter((file) => matches(file.path) && !shown.has(file.path)),
    (file) => file.path,
  );
  return [
    html("h1", {}, counted(here.length + places.length + found.length, "match", "matches")),
    section("In this view", here, (node) => row(node.id, sizeText(node), () => select(node))),
    section("Folders and groups", places, ([id, file]) => row(id, "", () => reveal(file, id))),
    section("Files", found, (file) => row(file.path, "", () => reveal(file)), { first: FIRST_LINES }),
  ];
}

/** Tells whether a text holds every word of a query. */
function matcher(query) {
  const words = query.toLowerCase().split(/\s+/);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}

/** Every folder and every node of the grouping, each with one of its files. */
function placesIn(grouping) {
  const places = new Map();
  for (const file of files) {
    if (grouping.kind !== "file") places.set(grouping.names[grouping.ofFile[file.number]], file);
    for (let end = file.path.indexOf("/"); end > 0; end = file.path.indexOf("/", end + 1)) {
      places.set(file.path.slice(0, end), file);
    }
  }
  return places;
}

/** A titled list that shows its first few items, and more on request. */
function section(title, items, render, { tone, first = FIRST_ROWS } = {}) {
  if (!items.length) return undefined;
  const list = html("ul");
  const more = html("button", {
    class: "link more",
    onclick: () => extend(MORE_ROWS)[0].querySelector("button").focus(),
  });
  function extend(count) {
    const rows = items
      .slice(list.children.length, list.children.length + count)
      .map((item) => html("li", {}, render(item)));
    list.append(...rows);
    more.textContent = `${formatted(items.length - list.children.length)} more`;
    more.hidden = list.children.length === items.length;
    return rows;
  }
  extend(first);
  return html("section", {}, html("h2", { class: tone }, title, html("span", {}, formatted(items.length))), list, more);
}

const row = (label, figure, onclick, tone = "") =>
  html(
    "button",
    { class: `row ${tone}`, onclick },
    html("span", { class: "label" }, label),
    html("span", { class: "figure" }, figure),
  );

const nameOf = (node) => [html("span", { class: "caption" }, node.isInside ? node.prefix : node.fullPrefix), node.name];

const nodeRow = (node, count, tone, lead) => row([lead, nameOf(node)], formatted(count), () => select(node), tone);

/** `ends` says which to name: "from", "to" or "both". */
function edgeRow(edge, ends) {
  const label = ends === "both" ? [nameOf(edge.from), " → ", nameOf(edge.to)] : nameOf(edge[ends]);
  const share = edge.violations ? `${formatted(edge.violations)} of ` : "";
  return filled(
    row(label, share + formatted(edge.count), () => select(edge), toneOf(edge)),
    { "aria-label": edgeText(edge) },
    [],
  );
}

function lineRow(found) {
  const link = (file, text) => html("button", { class: "link", title: file.path, onclick: () => reveal(file) }, text);
  return html(
    "div",
    { class: `line ${found.change} ${found.violations.length ? "violation" : ""}` },
    html("div", { class: "place" }, link(found.from, `${found.from.path}:${found.line}`)),
    html(
      "code",
      {},
      found.mark && html("i", {}, `${found.mark} `),
      found.to ? link(found.to, found.specifier) : found.specifier,
    ),
    found.violations.map((message) => html("p", {}, message)),
  );
}
