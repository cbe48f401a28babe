// The panel while nothing is selected: the figures of the view, and where to look first.

const BROKEN_RULES = "Where rules are broken";
const FILE_CYCLES = "Cycles between files";

function overviewPanel(view) {
  const ownLines = view.files.flatMap((file) => file.imports).filter((found) => !found.isUndrawn);
  const inCycles = view.files.filter((file) => file.tangle);
  const tangles = ranked(distinct(inCycles.map((file) => file.tangle)), (tangle) => tangle.size);
  const closing = view.edges.filter((edge) => edge.closesCycle);
  const used = view.nodes.filter((node) => node.incoming.length);
  const changed = (change) => view.allEdges.filter((edge) => edge.change === change);
  const importsOf = (node) => sum(node.incoming, (edge) => edge.count);
  const cycleNouns = ["file in a cycle", "files in cycles"];
  return [
    html("h1", {}, view.opened.at(-1)?.id ?? data.project),
    figures(
      figure(
        sum(view.nodes, (node) => node.size),
        ["file"],
      ),
      figure(ownLines.filter((found) => found.to && view.isShown(found)).length, ["import"]),
      violationFigure(violationsIn(ownLines) + violationsIn(view.files)),
      !data.isComparison && figure(inCycles.length, cycleNouns, { tone: "cycle", list: FILE_CYCLES }),
    ),
    data.notes.map((words) => note(words)),
    coverageNote(view),
    hiddenNote(
      view,
      ownLines.filter((found) => found.to || found.violations.length),
    ),
    section("Added", changed("added"), edgeRow),
    section("Removed", changed("removed"), edgeRow),
    brokenRulesSection(view),
    section(FILE_CYCLES, tangles, tangleRow, { caption: "Files that load each other up front.", first: 5 }),
    section(
      "Dependencies that close a cycle",
      ranked(closing, (edge) => edge.count),
      edgeRow,
      {
        caption: "Between the boxes of this view, by every import shown. Their files need not form one.",
      },
    ),
    section("Most imported", ranked(used, importsOf), (node) => nodeRow(node, importsOf(node))),
    section(
      "Not fully understood",
      view.files.filter((file) => file.problems.length),
      fileRow,
      { first: 3 },
    ),
  ];
}

function violationFigure(count) {
  if (!data.hasRules) return html("div", { class: "unknown" }, html("b", {}, "No rules"), "to check");
  const nouns = data.isComparison ? ["added violation"] : ["violation"];
  return figure(count, nouns, { tone: "violation", list: BROKEN_RULES });
}

/** A count of violations says nothing about the files that no rule is about. */
function coverageNote(view) {
  if (!data.hasRules) return note("To draft rules, run: code-kit init");
  const left = view.files.filter((file) => file.isSource && !file.isCovered).length;
  return left && note(`No rule judges the imports of ${formatted(left)} of these files.`);
}

function brokenRulesSection(view) {
  const places = [
    ...view.allEdges.filter((edge) => edge.from.isInside).map((edge) => [edge.violations, () => edgeRow(edge)]),
    ...view.nodes.map((node) => [violationsInside(node), (count) => nodeRow(node, count, "violation", "in ")]),
  ].filter(([count]) => count);
  return section(
    BROKEN_RULES,
    ranked(places, ([count]) => count),
    ([count, render]) => render(count),
  );
}
