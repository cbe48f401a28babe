// The panel for a selected file: all that it imports, and all that use it.

// Few enough that the importers start on the first screen.
const FIRST_IMPORTS = 5;

/** The imports of each importer, those with a violation first. */
const byImporter = (lines) => ranked([...grouped(lines, (found) => found.from).values()], violationsIn);

const importerSection = (title, importers, options) =>
  section(title, importers, (lines) => lines.map((found) => lineRow(found)), {
    tone: "incoming",
    isAlways: true,
    ...options,
  });

function filePanel(view, node) {
  const [file] = node.files;
  const shown = (lines) => lines.filter(view.isShown);
  const written = shown(file.imports).filter((found) => !found.isAlso);
  const inside = written.filter((found) => !found.outside);
  const outside = written.filter((found) => found.outside);
  const importers = byImporter(shown(file.importers));
  const users = byImporter(shown(file.throughBarrels));
  const isAsked = (found) => found.line === state.line;
  const asked = file.imports.filter((found) => isAsked(found) && !found.violations.length);
  // A violation is explained once, in a list of its own.
  const lineSection = (title, lines, options) =>
    section(title, lines, (found) => lineRow(found, []), { tone: "outgoing", first: FIRST_IMPORTS, ...options });
  const problemRow = ({ line, message }) =>
    html("div", { class: "line" }, joined([line && `Line ${line}`, message], ": "));
  return [
    nodeHeading(node),
    figures(
      figure(inside.length, ["import"], { list: "Imports" }),
      figure(outside.length, ["outside import"], { list: "Imports of outside packages" }),
      figure(importers.length, ["importer"], { list: "Imported by" }),
      !data.isComparison && figure(users.length, ["via barrels", "via barrels"], { list: "Used through barrels" }),
    ),
    narrowedNote(),
    hiddenNote(view, distinct([...file.imports, ...file.importers, ...file.throughBarrels])),
    file.tangle &&
      row("In a cycle of files", formatted(file.tangle.size), () => showTopic("tangle", file.path), "cycle"),
    lineSection(`Line ${state.line}`, asked),
    violationSection("Violations", ranked(file.imports, isAsked), [file], 3),
    section("Not understood", file.problems, problemRow),
    lineSection("Imports", inside, { isAlways: true }),
    lineSection(
      "Other files that they may stand for",
      shown(file.imports).filter((found) => found.isAlso),
    ),
    importerSection("Imported by", importers),
    !data.isComparison && importerSection("Used through barrels", users),
    lineSection("Imports of outside packages", outside, { isAlways: true }),
  ];
}
