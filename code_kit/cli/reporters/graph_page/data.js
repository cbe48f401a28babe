// The files and imports that data.py wrote.

const data = JSON.parse(byId("data").textContent);

const files = data.paths.map((path, number) => ({
  number,
  path,
  layer: data.layers.names[data.layers.ofFile[number]],
  isSource: true,
  isMissing: false,
  isCovered: Boolean(data.covered[number]),
  imports: [],
  importers: [],
  /** The imports of a barrel that passes a name of this file on. */
  throughBarrels: [],
  /** Those of the whole file, which lie on no import. */
  violations: [],
  problems: [],
  weight: 0,
}));

const imports = data.imports.map(([from, to, line, facts]) => ({
  from: files[from],
  to: files[to], // None for an outside package or an unresolved import.
  line,
  specifier: "",
  mark: "", // Empty for an eager import.
  behind: [],
  change: "",
  violations: [],
  ...data.facts[facts],
}));

/** The groups of files that load each other up front. With --focus, `size` may count files that the page lacks. */
const fileTangles = (data.tangles ?? []).map((tangle) => ({ ...tangle, files: tangle.files.map((at) => files[at]) }));

const layerNames = data.layers.names.filter(Boolean);
const importsOfOutside = grouped(
  imports.filter((found) => found.outside),
  (found) => found.outside,
);

for (const number of data.notSources) files[number].isSource = false;
for (const number of data.missing) files[number].isMissing = true;
for (const [number, violation] of data.fileViolations ?? []) files[number].violations.push(violation);
for (const [number, line, message] of data.problems ?? []) files[number].problems.push({ line, message });
for (const tangle of fileTangles) for (const file of tangle.files) file.tangle = tangle;
for (const found of imports) {
  found.from.imports.push(found);
  found.to?.importers.push(found);
  for (const number of found.behind) files[number].throughBarrels.push(found);
}

// The weight decides which nodes stay in a crowded view. One with a violation always should.
for (const file of files) {
  const lines = [...file.imports, ...file.importers];
  const isMarked = file.violations.length || lines.some((found) => found.violations.length);
  file.weight = lines.filter((found) => found.to).length + (isMarked ? 2 * imports.length + 1 : 0);
}

const loads = (found) => ["", "lazy"].includes(found.mark);

/** Takes imports, files or both. What a comparison shows as removed breaks no rule now. */
const violationsIn = (items) => sum(items, (item) => (item.change === "removed" ? 0 : item.violations.length));
