#!/usr/bin/env node
// What `npx code-kit` runs: finds this platform's package, and starts the program in it.
const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const path = require("node:path");
const { version } = require("../package.json");

const name = `code-kit-${process.platform}-${process.arch}`;

function fail(problem) {
  console.error(`code-kit: ${problem}`);
  process.exit(2);
}

function platformPackage() {
  try {
    return path.dirname(require.resolve(`${name}/start.py`));
  } catch {
    fail(
      `the package for this platform is not installed. Add ${name}-${version}.tgz to the project, ` +
        "and do not omit optional dependencies. Where there is none, as on Alpine, install code-kit with Python.",
    );
  }
}

const folder = platformPackage();
const python = path.join(folder, "bin", "python");
const child = spawn(python, ["-I", "-B", path.join(folder, "start.py"), ...process.argv.slice(2)], { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(`${python} did not start (${error.code}). Install the project's packages again.`));
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
