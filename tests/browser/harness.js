// Runs the real `earshot live` on a temporary project, with its sound card writing to a file, and a real browser on it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

export const EARSHOT = path.resolve(process.env.EARSHOT ?? "build/earshot");
const RATE = 48000;
const PATIENCE_MS = 20000;

export function launchBrowser() {
  const executablePath = (process.env.PATH ?? "")
    .split(path.delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => path.join(folder, name)))
    .find((file) => fs.existsSync(file));
  assert.ok(executablePath, "chromium is not on PATH");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** A second of a sine at -12 dBFS, as a stereo WAV file. */
export function tone(hz) {
  const file = Buffer.alloc(44 + 4 * RATE);
  file.write("RIFF....WAVEfmt ", 0);
  file.writeUInt32LE(file.length - 8, 4);
  [16, 0x20001, RATE, 4 * RATE, 0x100004].forEach((word, index) => file.writeUInt32LE(word, 16 + 4 * index));
  file.write("data", 36);
  file.writeUInt32LE(4 * RATE, 40);
  for (let i = 0; i < 2 * RATE; i++)
    file.writeInt16LE(Math.round(8192 * Math.sin((2 * Math.PI * hz * (i >> 1)) / RATE)), 44 + 2 * i);
  return file;
}

/** Retries until `check` stops throwing, and gives what it returned. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export class Studio {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "earshot-live-"));
  log = "";
  url = "";
  #recording = `${this.folder}.raw`;
  #child;

  /** Everything is tidied away when the test ends. */
  constructor(test, files) {
    for (const [name, content] of Object.entries(files)) this.write(name, content);
    test.after(async () => {
      await this.stop();
      for (const leftover of [this.folder, this.#recording]) fs.rmSync(leftover, { recursive: true, force: true });
    });
  }

  write(name, content) {
    fs.writeFileSync(path.join(this.folder, name), content);
  }

  read(name) {
    return fs.readFileSync(path.join(this.folder, name), "utf8");
  }

  async start(file = "earshot.yaml") {
    const env = { ...process.env, SDL_AUDIODRIVER: "disk", SDL_DISKAUDIOFILE: this.#recording };
    this.#child = spawn(EARSHOT, ["live", file], { cwd: this.folder, env, stdio: ["ignore", "ignore", "pipe"] });
    this.#child.stderr.on("data", (text) => (this.log += text));
    this.url = await eventually(() => /(http:\S+)\n/.exec(this.log)?.[1] ?? assert.fail(`no address in: ${this.log}`));
    return this;
  }

  async stop() {
    const child = this.#child;
    if (!child || child.exitCode !== null || child.signalCode) return;
    child.kill("SIGINT");
    const [, signal] = await once(child, "close");
    assert.equal(signal, "SIGINT", this.log);
  }

  /** Any script error, or anything that the content security policy blocks, fails the test. */
  async open(test, browser) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const faults = [];
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => /Security Policy|Trusted/.test(line.text()) && faults.push(line.text()));
    test.after(async () => {
      await page.close();
      assert.deepEqual(faults, []);
    });
    await page.goto(this.url);
    await page.getByRole("slider", { name: "master volume" }).waitFor();
    return page;
  }

  /** How many frames the sound card has been given. */
  get frames() {
    return Math.floor(fs.statSync(this.#recording).size / 8);
  }

  /** One channel of what it was given. */
  samples(from, to, channel = 0) {
    const pairs = new Float32Array(2 * (to - from));
    const file = fs.openSync(this.#recording);
    fs.readSync(file, pairs, 0, pairs.byteLength, 8 * from);
    fs.closeSync(file);
    return pairs.filter((_, index) => index % 2 === channel);
  }

  /** The level of a tone over the last tenth of a second, in dB from tone()'s own. */
  level(hz, channel = 0) {
    const end = this.frames;
    const samples = this.samples(Math.max(0, end - RATE / 10), end, channel);
    const along = (wave) => samples.reduce((sum, sample, i) => sum + sample * wave((2 * Math.PI * hz * i) / RATE), 0);
    return 20 * Math.log10((8 * Math.hypot(along(Math.sin), along(Math.cos))) / samples.length);
  }

  /** Waits until each tone is at its level in dB, or for null, silent. */
  hear(levels, channel = 0) {
    return eventually(() => {
      for (const [hz, db] of Object.entries(levels)) {
        const level = this.level(Number(hz), channel);
        assert.ok(db === null ? level < -70 : Math.abs(level - db) < 0.1, `${hz} Hz is at ${level} dB, not ${db}`);
      }
    });
  }
}
