// The dependency matrix: a row imports a column. Importers come first, so a cell below the diagonal closes a cycle.

const MIN_CELL_SIZE = matchMedia("(pointer: coarse)").matches ? 22 : 12;
const HEADING_FONT = "600 12px";

/** Gives the same as drawDiagram, with an element for each edge too. */
function drawMatrix(view, width) {
  const { nodes } = view;
  const heaviest = view.edges.reduce((most, edge) => Math.max(most, edge.count), 10);
  const drawn = grouped(view.edges, (edge) => edge.from);
  const headingWidth = Math.min(0.38 * width, 560);
  const headingHeight = Math.min(0.2 * innerHeight, 0.3 * width);
  const size = clamp(Math.floor((width - headingWidth - 40) / nodes.length), MIN_CELL_SIZE, 32);
  const elements = new Map();

  function cell(from, to, edge) {
    const shade = from === to ? "self" : from.tangle && from.tangle === to.tangle ? "tangled" : undefined;
    if (!edge) return html("td", { class: shade });
    const strength = Math.log(1 + edge.count) / Math.log(1 + heaviest);
    const button = html(
      "button",
      {
        class: `cell ${toneOf(edge)}`,
        style: `--strength:${Math.round(100 * strength)}%`,
        title: edgeText(edge),
        "aria-label": edgeText(edge),
        tabindex: -1,
        onfocus: () => makeTabStop(button),
        onclick: () => select(edge),
      },
      cellText(edge, size),
    );
    elements.set(edge, button);
    return html("td", { class: shade }, button);
  }

  function row(from) {
    const edges = new Map((drawn.get(from) ?? []).map((edge) => [edge.to, edge]));
    const heading = html(
      "button",
      { ...nodeAttributes(from), style: `--layer:${layerColour(from.layer)}` },
      prefixed(fitted(from, from.prefix, HEADING_FONT, headingWidth)),
    );
    elements.set(from, heading);
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, heading),
      nodes.map((to) => cell(from, to, edges.get(to))),
    );
  }

  const headings = nodes.map((node) =>
    html(
      "th",
      { scope: "col", title: node.id, onclick: () => select(node) },
      html("div", {}, prefixed(fitted(node, node.hasNamesake ? node.prefix : "", HEADING_FONT, headingHeight))),
    ),
  );
  const columns = nodes.map(() => html("col"));
  const element = html(
    "table",
    { class: "drawing matrix", style: `--size:${size}px`, onkeydown: moveInMatrix },
    html("colgroup", {}, html("col"), columns),
    html("thead", {}, html("tr", {}, html("td", { class: "corner" }, "A row imports a column"), headings)),
    html("tbody", {}, nodes.map(row)),
  );

  function mark(subject) {
    const cycle = restOfCycle(view, subject);
    for (const [item, button] of elements) {
      button.setAttribute("aria-pressed", item === subject);
      button.classList.toggle("in-cycle", cycle.includes(item));
    }
    nodes.forEach((node, index) => {
      elements
        .get(node)
        .closest("tr")
        .classList.toggle("marked", node === (subject?.from ?? subject));
      for (const part of [columns[index], headings[index]])
        part.classList.toggle("marked", node === (subject?.to ?? subject));
    });
  }

  return { element, elements, mark, mainCount: view.edges.length };
}

/** A red cell counts its violations. Any other counts its imports, if it has room. */
function cellText(edge, size) {
  const count = edge.violations || edge.count;
  if (size < 22) return edge.violations && (count < 100 ? `${count}` : "+");
  return count < 1000 ? `${count}` : `${Math.round(count / 1000)}k`;
}

/** An arrow key goes to the next filled cell in its direction. */
function moveInMatrix(event) {
  if (!ARROWS[event.key]) return;
  event.preventDefault();
  const [across, down] = ARROWS[event.key];
  const { rows } = event.currentTarget;
  const start = event.target.closest("th, td");
  let [x, y] = [start.cellIndex + across, start.parentNode.rowIndex + down];
  for (; rows[y]?.cells[x]; x += across, y += down) {
    const button = rows[y].cells[x].querySelector("button");
    if (button) return button.focus();
  }
}
