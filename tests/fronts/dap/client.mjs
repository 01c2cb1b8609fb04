// What the DAP tests share: a project in a temporary folder, and the protocol's own test client on it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { DebugClient } from "@vscode/debugadapter-testsupport";

export const FRAMELET = process.env.FRAMELET;
const PATIENCE_MS = 30000;

/** A folder with these files, which goes when the test ends. */
export function project(t, files) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "framelet-dap-")));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

export class Editor extends DebugClient {
  /** Starts an adapter. Events are kept from now on, so a test cannot miss one. */
  constructor(t, folder) {
    super(FRAMELET, "dap", "framelet");
    this.folder = folder;
    this.defaultTimeout = PATIENCE_MS;
    this.adapter = spawn(FRAMELET, ["dap"]);
    this.exit = once(this.adapter, "close");
    this.events = [];
    this.printed = { stdout: "", stderr: "", console: "", important: "" };
    this.connect(this.adapter.stdout, this.adapter.stdin);
    this.adapter.stdin.on("error", () => {});
    this.on("output", ({ body }) => (this.printed[body.category] += body.output));
    for (const name of ["stopped", "continued", "breakpoint", "output", "exited", "terminated"]) {
      this.on(name, (event) => {
        this.events.push(event);
        this.emit("kept");
      });
    }
    t.after(async () => {
      this.adapter.stdin.end();
      await this.exit;
    });
  }

  async ask(command, args) {
    return (await this.send(command, args)).body;
  }

  /** Takes the oldest event of this name that no test has taken, and gives its body. */
  async take(name) {
    for (;;) {
      const index = this.events.findIndex(({ event }) => event === name);
      if (index >= 0) return this.events.splice(index, 1)[0].body;
      await once(this, "kept", { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => {
        throw new Error(`no ${name} event came; the output was ${JSON.stringify(this.printed)}`);
      });
    }
  }

  async awaitOutput(text) {
    while (!this.printed.stdout.includes(text)) await this.take("output");
  }

  async breakAt(file, ...breakpoints) {
    const source = { path: join(this.folder, file) };
    return (await this.ask("setBreakpoints", { source, breakpoints })).breakpoints;
  }

  /** Launches, with `configure` between the launch and configurationDone. Gives what that gives. */
  async begin(args, configure = () => {}) {
    await this.initializeRequest();
    await this.launchRequest({ cwd: this.folder, ...args });
    const configured = await configure();
    await this.configurationDoneRequest();
    return configured;
  }

  /** Waits for a stop, and gives its event's body with its `frames`, and the `range` of the first. */
  async stopped() {
    const stop = await this.take("stopped");
    this.threadId = stop.threadId;
    const frames = (await this.ask("stackTrace", { threadId: stop.threadId })).stackFrames;
    this.frameId = frames[0].id;
    const { line, column, endLine, endColumn } = frames[0];
    return { ...stop, frames, range: [line, column, endLine, endColumn] };
  }

  async move(command, args = {}) {
    await this.ask(command, { threadId: this.threadId, ...args });
    return this.stopped();
  }

  async finish() {
    await this.ask("continue", { threadId: this.threadId });
    return (await this.take("exited")).exitCode;
  }

  async children({ variablesReference }, page = {}) {
    return (await this.ask("variables", { variablesReference, ...page })).variables;
  }

  async scope(name, frameId = this.frameId) {
    return (await this.ask("scopes", { frameId })).scopes.find((scope) => scope.name === name);
  }

  /** An object from the name of each variable under a scope or a value to its text. */
  async texts(parent, page) {
    return Object.fromEntries((await this.children(parent, page)).map(({ name, value }) => [name, value]));
  }

  async locals(frameId) {
    return this.texts(await this.scope("Locals", frameId));
  }

  async evaluate(expression, context = "repl", frameId = this.frameId) {
    return (await this.ask("evaluate", { expression, context, frameId })).result;
  }
}

export function editorOn(t, files) {
  return new Editor(t, project(t, files));
}
