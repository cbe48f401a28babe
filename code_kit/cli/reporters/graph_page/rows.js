// What the panel is made of: figures, lists and their rows.

const FIRST_ROWS = 8;
const FIRST_LINES = 50;
const MORE_ROWS = 200;

/** How many rows each lengthened list of the panel shows, by its title. */
let listLengths = new Map();

/** A titled list that shows its first few items, and more on request. With `isAlways`, an empty one says so. */
function section(title, items, render, { tone, caption, isAlways, first = FIRST_ROWS } = {}) {
  if (!items.length && !isAlways) return undefined;
  const list = html("ul");
  const more = html("button", {
    class: "link more",
    onclick: () => {
      extend(MORE_ROWS)[0].querySelector("button")?.focus();
      listLengths.set(title, list.children.length);
    },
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
  extend(listLengths.get(title) ?? first);
  const heading = html("h2", { class: tone }, title, html("span", {}, items.length ? formatted(items.length) : "none"));
  return html("section", { "aria-label": title, tabindex: -1 }, heading, caption && note(caption), list, more);
}

const note = (...words) => html("p", { class: "note" }, words);

const link = (text, onclick, title) => html("button", { class: "link", title, onclick }, wrappable(text));

const figures = (...items) => html("div", { class: "figures" }, items);

/** A number with its unit. Given the title of a list, it leads there. */
function figure(number, nouns, { tone, list } = {}) {
  function showList() {
    const found = [...byId("panel").querySelectorAll("section")].find((section) => section.ariaLabel === list);
    expandPanel(true);
    found?.focus({ preventScroll: true });
    found?.scrollIntoView();
  }
  const words = [html("b", {}, formatted(number)), plural(number, ...nouns)];
  return html("div", { class: number ? tone : undefined }, list ? html("button", { onclick: showList }, words) : words);
}

const row = (label, figure, onclick, tone = "") =>
  html(
    "button",
    { class: `row ${tone}`, onclick },
    html("span", { class: "label" }, label),
    html("span", { class: "figure" }, figure),
  );

const nameOf = (node) => prefixed([node.isInside ? node.prefix : node.fullPrefix, node.name]);

const nodeRow = (node, count, tone, lead) => row([lead, nameOf(node)], formatted(count), () => select(node), tone);

const fileRow = (file) => row(wrappable(file.path), "", () => reveal(file));

/** `ends` says which to name: "from", "to" or "both". */
function edgeRow(edge, ends = "both") {
  const label = ends === "both" ? [nameOf(edge.from), " → ", nameOf(edge.to)] : nameOf(edge[ends]);
  const share = edge.violations ? `${formatted(edge.violations)} of ` : "";
  const element = row(label, share + formatted(edge.count), () => select(edge), toneOf(edge));
  return filled(element, { "aria-label": edgeText(edge) }, []);
}

function tangleRow(tangle) {
  const [first] = tangle.files;
  const label = tangle.size > 1 ? `${first.path} and ${formatted(tangle.size - 1)} more` : `${first.path} with itself`;
  return row(wrappable(label), formatted(tangle.size), () => showTopic("tangle", first.path), "cycle");
}

const explained = ({ rule, mode, message, why }) => [
  html("p", {}, message),
  html("div", { class: "why" }, joined([`Rule: ${rule}`, mode === "warn" && "only warns", why && `Why: ${why}`])),
];

const fileLink = (file, text, line) => link(text, () => reveal(file, line), file.path);

function lineRow(found, violations = found.violations) {
  const { from, to, line, specifier, outside } = found;
  const marks = [found.isAlso && "also", found.isUnresolved && "unresolved", found.mark].filter(Boolean);
  const target = to
    ? fileLink(to, specifier)
    : outside
      ? link(specifier, () => showTopic("outside", outside))
      : specifier;
  return html(
    "div",
    { class: joined(["line", found.change, found.violations.length && "violation"], " ") },
    html("div", { class: "place" }, fileLink(from, `${from.path}:${line}`, line)),
    html(
      "code",
      {},
      marks.map((mark) => html("i", {}, `${mark} `)),
      target,
    ),
    // Here the specifier stands for several files.
    to && (found.isAlso || found.isPattern) && html("div", { class: "target" }, `→ ${to.path}`),
    violations.map(explained),
  );
}

/** Lists each violation of some imports, and of some files as a whole. */
function violationSection(title, lines, wholeFiles = [], first = FIRST_ROWS) {
  const ofFile = (file, violation) =>
    html(
      "div",
      { class: "line violation" },
      html("div", { class: "place" }, fileLink(file, file.path)),
      explained(violation),
    );
  const rows = [
    ...lines.flatMap((found) => found.violations.map((it) => () => lineRow(found, [it]))),
    ...wholeFiles.flatMap((file) => file.violations.map((it) => () => ofFile(file, it))),
  ];
  return section(title, rows, (render) => render(), { first });
}

/** Says how many of these imports the checkbox hides, and offers to show them. */
function hiddenNote(view, lines) {
  const hidden = lines.filter((found) => !view.isShown(found));
  const violations = violationsIn(hidden);
  if (!hidden.length) return undefined;
  const count = counted(hidden.length, "import that never loads", "imports that never load");
  const words = `Hidden: ${count}${violations ? `, with ${counted(violations, "violation")}` : ""}. `;
  return note(
    words,
    link("Show", () => go({ withTypes: true })),
  );
}
