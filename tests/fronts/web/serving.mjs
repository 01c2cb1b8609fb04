// Starts the framelet processes whose page the tests visit.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const FRAMELET = resolve(process.env.FRAMELET ?? "build/framelet");

/** Runs framelet with some input, and waits for it to print the page's address. */
export async function serve(args, input = "") {
  const child = spawn(FRAMELET, args);
  const server = { child, output: "", stop: () => child.kill() };
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (bytes) => (server.output += bytes));
  const ended = once(child, "close").then(() => {
    throw new Error(`framelet ended, having printed: ${server.output}`);
  });
  server.printed = async (pattern) => {
    while (!pattern.test(server.output)) await Promise.race([once(child.stdout, "data"), ended]);
    return server.output.match(pattern)[0];
  };
  child.stdin.write(input);
  server.url = await server.printed(/http:\S+(?=\s)/);
  return server;
}

/** Has a program of this folder leave a file, and serves that. commands(folder) gives both command lines. */
async function serveSaved(commands) {
  const folder = mkdtempSync(join(tmpdir(), "framelet-web-"));
  const [save, open] = commands(folder);
  try {
    spawnSync(FRAMELET, save, { cwd: fileURLToPath(new URL(".", import.meta.url)) });
    return await serve([...open, "--web"]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function serveRecording(...args) {
  return serveSaved((folder) => [["record", "-o", join(folder, "a.rec"), ...args], ["replay", join(folder, "a.rec")]]);
}

export function serveContext(...args) {
  return serveSaved((folder) => [["--save-contexts", folder, ...args], ["inspect", join(folder, "error.ctx")]]);
}
