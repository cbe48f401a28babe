// The layered diagram: a button for each node, over the arrows.

const MIN_DIAGRAM_WIDTH = 320;
const MAX_CROWDED_ROWS = 3;
const MAX_CLICK_DISTANCE = 12;
const ARROW_TONES = ["plain", "outgoing", "incoming", "violation", "cycle", "added", "removed"];

/** Gives the element, that of each node, a function that marks a selected node or edge, and the number of main edges. */
function drawDiagram(view, width, everyArrow) {
  width = Math.max(width, MIN_DIAGRAM_WIDTH);
  const { rows, height, looseFrom, isCompact } = layOut(view, width);
  const heaviest = view.edges.reduce((most, edge) => Math.max(most, edge.count), 50);
  const routes = new Map();
  function arrow(edge, role = "plain") {
    if (!routes.has(edge)) routes.set(edge, route(edge, rows));
    return svg(
      "path",
      {
        class: `arrow ${toneOf(edge) || role}`,
        d: routes.get(edge),
        "marker-end": `url(#head-${toneOf(edge) || role})`,
        "stroke-width": 1.2 + 2.4 * Math.sqrt((edge.violations || edge.count) / heaviest),
      },
      svg("title", {}, edgeText(edge)),
    );
  }
  const marksLast = (edges) => ranked(edges, (edge) => -(2 * Boolean(edge.violations) + edge.closesCycle));
  // In a crowd, the eye cannot follow a long plain arrow, and the rows already tell which way it points.
  const isClear = (edge) => !isCompact || toneOf(edge) || edge.to.box.row - edge.from.box.row <= MAX_CROWDED_ROWS;
  const main = view.mainEdges.filter(isClear);
  const restingEdges = marksLast(everyArrow ? view.edges : main);
  const resting = svg(
    "g",
    { class: "resting" },
    restingEdges.map((edge) => arrow(edge)),
  );
  const lit = svg("g", { class: "lit" });
  let selected;
  let litEdges = [];

  function light(subject) {
    const isOwn = (edge) => edge === subject || edge.from === subject || edge.to === subject;
    litEdges = marksLast([...view.edges.filter(isOwn), ...restOfCycle(view, subject)]);
    lit.replaceChildren(...litEdges.map((edge) => arrow(edge, edge.to === subject ? "incoming" : "outgoing")));
    const near = new Set([subject, subject?.from, subject?.to, ...litEdges.flatMap((edge) => [edge.from, edge.to])]);
    for (const [node, box] of elements) box.classList.toggle("far", Boolean(subject) && !near.has(node));
    resting.classList.toggle("far", Boolean(subject));
  }

  const largest = Math.max(...view.nodes.map((node) => node.size), 10);
  const elements = new Map(rows.flat().map((node) => [node, nodeBox(node, node.size / largest)]));
  for (const [node, box] of elements) {
    box.onmouseenter = () => selected || light(node);
    box.onmouseleave = () => selected || light(undefined);
  }
  const element = html(
    "div",
    {
      class: isCompact ? "drawing diagram compact" : "drawing diagram",
      style: `width:${width}px;height:${height}px`,
      onclick: (event) => event.target.closest("svg") && select(edgeNear(event)),
    },
    svg("svg", { width, height, "aria-hidden": true }, svg("defs", {}, ARROW_TONES.map(arrowHead)), resting, lit),
    looseFrom !== undefined &&
      html("div", { class: "loose", style: `top:${looseFrom + 8}px` }, "No arrows in this view"),
    [...elements.values()],
  );

  /** An arrow is too thin to hit, so the nearest one counts. Of two as near, it is the one on top. */
  function edgeNear({ clientX, clientY }) {
    const { left, top } = element.getBoundingClientRect();
    const paths = [...restingEdges, ...litEdges].map((edge) => [edge, new Path2D(routes.get(edge))]);
    for (let distance = 2; distance <= MAX_CLICK_DISTANCE; distance += 2) {
      ruler.lineWidth = 2 * distance;
      const hit = paths.findLast(([, path]) => ruler.isPointInStroke(path, clientX - left, clientY - top));
      if (hit) return hit[0];
    }
  }

  function mark(subject) {
    selected = subject;
    for (const [node, box] of elements) box.setAttribute("aria-pressed", node === subject);
    light(subject);
  }

  element.onkeydown = (event) => {
    const [node] = [...elements].find(([, box]) => box === event.target) ?? [];
    if (!node || !ARROWS[event.key]) return;
    event.preventDefault();
    elements.get(neighbour(node, rows, ...ARROWS[event.key]))?.focus();
  };
  return { element, elements, mark, mainCount: main.length };
}

function arrowHead(tone) {
  const shape = { markerUnits: "userSpaceOnUse", markerWidth: 7, markerHeight: 8, refX: 2, refY: 4, orient: "auto" };
  return svg("marker", { id: `head-${tone}`, class: tone, ...shape }, svg("path", { d: "M0,0L7,4L0,8z" }));
}

/** `bulk` is the node's size against the largest one's. A larger node has a stronger colour. */
function nodeBox(node, bulk) {
  const { x, y, width, height, lead, name, caption } = node.box;
  const violations = violationsFrom(node);
  const colours = `--layer:${layerColour(node.layer)};--stripe:${layerStripe(node)};--bulk:${Math.round(100 * Math.sqrt(bulk))}%`;
  return html(
    "button",
    {
      ...nodeAttributes(node),
      class: `box ${node.kind}`,
      style: `left:${x - width / 2}px;top:${y}px;width:${width}px;height:${height}px;${colours}`,
    },
    html("span", { class: "name" }, prefixed([lead, name]), node.tangle && html("i", { class: "loop" }, "↻")),
    caption && html("span", { class: "caption" }, caption),
    violations && html("span", { class: "badge" }, formatted(violations)),
  );
}

function neighbour(node, rows, across, down) {
  const row = rows[node.box.row + down] ?? [];
  return down ? ranked(row, (other) => -Math.abs(other.box.x - node.box.x))[0] : row[row.indexOf(node) + across];
}
