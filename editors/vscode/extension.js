// Starts `code-kit lsp` once the workspace has a config. VS Code loads this only in a trusted workspace.
const fs = require("node:fs");
const path = require("node:path");
const { commands, window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const CONFIG_PATH = ".claude/code-kit.json";
const CONFIG = `**/${CONFIG_PATH}`;
const LAUNCHER = `node_modules/code-kit/bin/${process.platform === "win32" ? "launch.js" : "code-kit"}`;
const SOURCES = "**/*.{ts,tsx,mts,cts,js,jsx,mjs,cjs,vue,svelte,astro,mdx,gts,gjs,css,scss,sass,less}";
let client;
let restarting = Promise.resolve();

const upwards = (folder) => [folder, ...(path.dirname(folder) === folder ? [] : upwards(path.dirname(folder)))];
const having = (name) => (folder) => fs.existsSync(path.join(folder, name));

/** The folders with a config, in the workspace or around it. */
async function roots() {
  const around = (workspace.workspaceFolders ?? []).flatMap(({ uri }) => upwards(uri.fsPath)).filter(having(CONFIG_PATH));
  const inside = around.length ? [] : await workspace.findFiles(CONFIG, "**/node_modules/**");
  return [...around, ...inside.map((config) => path.resolve(config.fsPath, "../.."))];
}

/** The project's own copy. Nothing above its repository is run. */
function ownCopy(root) {
  const folders = upwards(root);
  const holder = folders.slice(0, Math.max(folders.findIndex(having(".git")), 0) + 1).find(having(LAUNCHER));
  return holder && path.join(holder, LAUNCHER);
}

async function start() {
  await deactivate();
  const found = await roots();
  if (!found.length) return;
  const program = workspace.getConfiguration("code-kit").get("path") || found.map(ownCopy).find(Boolean) || "code-kit";
  // Windows starts no script without a shell, so there VS Code's own Node runs the launcher.
  const server = program.endsWith(".js") ? { module: program, args: ["lsp"] } : { command: program, args: ["lsp"] };
  const documentSelector = [SOURCES, CONFIG].map((pattern) => ({ scheme: "file", pattern }));
  client = new LanguageClient("code-kit", server, { documentSelector });
  await client.start().catch(() => window.showErrorMessage(`${program} did not start. Install code-kit, or set code-kit.path.`));
}

function activate(context) {
  const restart = () => (restarting = restarting.then(start, start));
  const configs = workspace.createFileSystemWatcher(CONFIG);
  context.subscriptions.push(
    configs,
    configs.onDidCreate(() => client || restart()),
    workspace.onDidChangeWorkspaceFolders(() => client || restart()),
    workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("code-kit.path") && restart()),
    commands.registerCommand("code-kit.restart", restart),
  );
  return restart();
}

async function deactivate() {
  if (client?.isRunning()) await client.dispose();
  client = undefined;
}

module.exports = { activate, deactivate };
