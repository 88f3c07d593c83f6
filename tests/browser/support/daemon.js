/** A real daemon on a free port, with a database of its own. */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const BINARY = process.env.SPLITPIN_BINARY ?? join(ROOT, "build/splitpin");

export const TOKENS = { write: "writer-0123456789abcdef", read: "reader-0123456789abcdef" };

export class Daemon {
  static async create({ demo = true, tokens = false } = {}) {
    const daemon = new Daemon();
    daemon.folder = await mkdtemp(join(tmpdir(), "splitpin-browser-"));
    daemon.flags = ["--db", join(daemon.folder, "test.db")];
    daemon.port = "0";
    if (tokens)
      daemon.flags.push("--token-file", await daemon.file("tokens", `${TOKENS.write}\n${TOKENS.read} read-only\n`));
    await daemon.start(demo ? ["--demo"] : []);
    return daemon;
  }

  /** After `kill`, it comes back at the same address. */
  async start(flags = []) {
    this.child = spawn(BINARY, ["serve", ...this.flags, "--port", this.port, ...flags], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.exited = once(this.child, "exit");
    for await (const line of createInterface(this.child.stdout)) {
      const found = /http:\/\/[\d.]+:(\d+)/.exec(line);
      if (!found) continue;
      [this.url, this.port] = found;
      return;
    }
    assert.fail("the daemon ended without printing its address");
  }

  async kill() {
    this.child.kill("SIGKILL");
    await this.exited;
  }

  async close() {
    this.child.kill("SIGTERM");
    await this.exited;
    await rm(this.folder, { recursive: true });
  }

  /** Writes a file that lasts as long as the daemon, and returns its path. */
  async file(name, content) {
    await writeFile(join(this.folder, name), content);
    return join(this.folder, name);
  }

  async call(method, path, body) {
    const headers = this.flags.includes("--token-file") ? { Authorization: `Bearer ${TOKENS.write}` } : {};
    const response = await fetch(this.url + path, { method, headers, body: body && JSON.stringify(body) });
    const text = await response.text();
    assert.ok(response.ok, `${method} ${path}: ${response.status} ${text}`);
    return text && JSON.parse(text);
  }

  rig(id = "giant") {
    return this.call("GET", `/v1/rigs/${encodeURIComponent(id)}`);
  }

  clip(id) {
    return this.call("GET", `/v1/clips/${encodeURIComponent(id)}`);
  }

  async part(path, rig) {
    return (await this.rig(rig)).parts.find((part) => part.path === path);
  }

  async ids(collection) {
    return (await this.call("GET", `/v1/${collection}`)).items.map((item) => item.id);
  }

  async revisionCount(clip) {
    return (await this.call("GET", `/v1/clips/${encodeURIComponent(clip)}/revisions`)).items.length;
  }

  /** The stored clip at a time, or with no clip the rest pose. */
  posed(clip, time = 0, rig = "giant") {
    return this.call("POST", `/v1/rigs/${encodeURIComponent(rig)}/pose`, { draw: true, ...(clip && { clip, time }) });
  }
}
