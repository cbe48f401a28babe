// Places boxes in rows, and routes arrows through the gaps between them.

const MARGIN = 24;
const HEADING_HEIGHT = 40;
const SCREEN_HEIGHT = 740;
// With more nodes than this, a box takes one line, so that the whole still fits on about one screen.
const COMPACT_FROM = 36;
const ROOMY = { isCompact: false, height: 42, padding: 26, gaps: [20, 64], rowGaps: [30, 72], font: "600 13px" };
const COMPACT = { isCompact: true, height: 22, padding: 19, gaps: [12, 28], rowGaps: [18, 56], font: "600 12px" };

const captionOf = (node) => joined([node.prefix, sizeText(node)]);

/** The prefix that most nodes have. A compact box leaves it out, unless another has the same name. */
function usualPrefix(nodes) {
  const [prefix] = [...grouped(nodes, (node) => node.prefix)].find(([, alike]) => alike.length > nodes.length / 2) ?? [
    "",
  ];
  return prefix;
}

/** Gives each node a `box`, with its centre `x` and its top `y`. A level that is wider than the page takes several rows. */
function layOut(view, width) {
  const style = view.nodes.length < COMPACT_FROM ? ROOMY : COMPACT;
  const usual = usualPrefix(view.nodes);
  const room = width - 2 * MARGIN;
  for (const node of view.nodes) node.box = { ...sizedBox(node, style, usual, room), x: width / 2 };
  const levels = ranked([...grouped(view.nodes, (node) => node.level)], ([level]) => level);
  const rows = levels.flatMap(([, nodes]) => wrapped(nodes, room, style.gaps[0]));
  const gapIn = (row) => clamp((room - sum(row, (node) => node.box.width)) / (row.length + 1), ...style.gaps);
  const linked = rows.filter(([node]) => node.level);
  for (const row of rows) place(row, () => width / 2, width, style.gaps[0]);

  // Sweeps down and up, pulling each box towards the boxes that it is linked with, and the whole towards the middle.
  const neighbours = new Map(view.nodes.map((node) => [node, []]));
  for (const { from, to } of view.mainEdges) {
    neighbours.get(from).push(to);
    neighbours.get(to).push(from);
  }
  const meanX = (nodes) => (nodes.length ? sum(nodes, (node) => node.box.x) / nodes.length : width / 2);
  for (let sweep = 0; sweep < 16; sweep++) {
    const drift = meanX(linked.flat()) - width / 2;
    for (const node of linked.flat()) node.box.x -= drift;
    for (const row of linked.reverse()) place(row, (node) => meanX(neighbours.get(node)), width, gapIn(row));
  }

  const rowGap = clamp(Math.floor(SCREEN_HEIGHT / (rows.length + 1)) - style.height, ...style.rowGaps);
  let [y, looseFrom] = [MARGIN, undefined];
  rows.forEach((row, number) => {
    if (!row[0].level && looseFrom === undefined) [looseFrom, y] = [y, y + HEADING_HEIGHT];
    for (const node of row) Object.assign(node.box, { y, row: number, clearance: gapIn(row) / 2 });
    y += style.height + (row[0].level && rows[number + 1]?.[0].level ? rowGap : 12);
  });
  return { rows, height: y + MARGIN / 2, looseFrom, isCompact: style.isCompact };
}

/** A box is as wide as its words, if the page has room for that. */
function sizedBox(node, style, usual, room) {
  const prefix = style.isCompact && (node.prefix !== usual || node.hasNamesake) ? node.prefix : "";
  const loop = node.tangle ? 14 : 0;
  const [lead, name] = fitted(node, prefix, style.font, room - style.padding - loop);
  const caption = style.isCompact ? "" : shortened(captionOf(node), "11px", room - style.padding);
  const text = Math.max(textWidth(lead, "12px") + textWidth(name, style.font) + loop, textWidth(caption, "11px"));
  return { lead, name, caption, width: Math.ceil(clamp(text + style.padding, 48, room)), height: style.height };
}

/** Splits a level into rows of about equal width. */
function wrapped(nodes, room, gap) {
  const total = sum(nodes, (node) => node.box.width + gap);
  const share = total / Math.ceil(total / room);
  const rows = [];
  let used = Infinity;
  for (const node of nodes[0].level ? nodes : [...nodes].sort((a, b) => a.id.localeCompare(b.id, "en"))) {
    if (used >= share || used + node.box.width > room) [used, rows[rows.length]] = [0, []];
    rows.at(-1).push(node);
    used += node.box.width + gap;
  }
  return rows;
}

/** Puts each box of a row as near its wanted centre as the others allow. Boxes that would overlap move as a block. */
function place(row, wantedX, width, gap) {
  const wanted = new Map(row.map((node) => [node, wantedX(node)]));
  row.sort((a, b) => wanted.get(a) - wanted.get(b));
  const blockOf = (nodes) => {
    let span = 0;
    const offsets = nodes.map((node) => (span += node.box.width + gap) - gap - node.box.width / 2);
    const left = sum([...nodes.keys()], (index) => wanted.get(nodes[index]) - offsets[index]) / nodes.length;
    return { nodes, offsets, span, left: clamp(left, MARGIN, width - MARGIN - span + gap) };
  };
  const blocks = [];
  for (const node of row) {
    let block = blockOf([node]);
    while (blocks.length && blocks.at(-1).left + blocks.at(-1).span > block.left) {
      block = blockOf([...blocks.pop().nodes, ...block.nodes]);
    }
    blocks.push(block);
  }
  for (const { nodes, offsets, left } of blocks) nodes.forEach((node, index) => (node.box.x = left + offsets[index]));
}

/** The SVG path of an edge. It never passes behind a box, where it would seem to end. */
function route({ from: { box: from }, to: { box: to } }, rows) {
  const step = Math.sign(to.row - from.row);
  const [entry, exit] = step > 0 ? [0, from.height] : [from.height, 0];
  // Arrows that point up keep to one side, so that they do not hide the arrow that points down.
  const shift = step > 0 ? 0 : 24;
  const port = (box, towards) => box.x + clamp((towards - box.x) / 8 + shift, 10 - box.width / 2, box.width / 2 - 10);
  let [x, y] = [port(from, to.x), from.y + exit];
  let path = `M${x},${y}`;
  const passTo = (nextX, top, bottom) => {
    path += `C${x},${(y + top) / 2} ${nextX},${(y + top) / 2} ${nextX},${top}V${bottom}`;
    [x, y] = [nextX, bottom];
  };
  for (let number = from.row + step; number !== to.row; number += step) {
    const top = rows[number][0].box.y;
    const ahead = x + (to.x + shift - x) / (Math.abs(to.row - number) + 1);
    passTo(besideBoxes(ahead, rows[number], shift / 6, Math.abs(to.row - from.row)), top + entry, top + exit);
  }
  const tip = to.y + entry - step * 5;
  passTo(port(to, x), tip - step, tip);
  return path;
}

function besideBoxes(x, row, shift, span) {
  const boxes = row.map((node) => node.box);
  // Beyond the ends of a row there is room, so there a longer arrow swings wider.
  const isOutside = x <= boxes[0].x || x >= boxes.at(-1).x;
  const clearance = isOutside ? Math.min(4 + 4 * span, MARGIN - 4) : Math.min(boxes[0].clearance, 14);
  const box = boxes.find((box) => Math.abs(x - box.x) < box.width / 2 + clearance);
  return box ? box.x + (x < box.x ? -1 : 1) * (box.width / 2 + clearance) + shift : x;
}
