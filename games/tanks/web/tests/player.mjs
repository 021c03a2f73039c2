// A player with a browser: opens the built site, and watches every page for errors and stray requests.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after } from "node:test";
import { inflateSync } from "node:zlib";
import { launch, serve } from "../../../../xtask/web/browser.mjs";

export const TARGET = path.join(import.meta.dirname, "../../../../target");
export const PATIENCE_MS = 60_000;
/** In what a room server prints. A line may arrive in pieces. */
export const SERVER_URL = /ws:\S+(?=\s)/;

const scratch = mkdtempSync(path.join(tmpdir(), "tanks-web-"));
after(() => rmSync(scratch, { recursive: true }));

export const scratchFile = (name) => path.join(scratch, name);

/** Runs a desktop command with `--json`. It throws unless the command succeeds. */
export function desktop(program, ...words) {
  return JSON.parse(execFileSync(path.join(TARGET, "debug", program), [...words, "--json"]));
}

/** Starts a program that does not outlive the test. */
export function start(t, ...words) {
  const child = spawn(words[0], words.slice(1));
  t.after(() => child.kill());
  let [output, notices] = ["", ""];
  child.stdout.on("data", (text) => (output += text));
  child.stderr.on("data", (text) => (notices += text));
  const ended = once(child, "close").then(([code]) => ({ code, output, notices }));
  return {
    ended,
    kill: () => child.kill() && ended,
    signal: (name) => child.kill(name),
    async says(pattern) {
      while (!pattern.test(notices)) assert.ok(!(await Promise.race([once(child.stderr, "data"), ended])).notices, notices);
      return notices.match(pattern)[0];
    },
    async result() {
      assert.equal((await ended).code, 0, notices);
      return JSON.parse(output);
    },
  };
}

/** Starts a host and a browser at a device scale, and returns a function that opens the games in them. */
export function browserAt(scale) {
  let starting;
  after(async () => Promise.all((await starting)?.map((started) => started.close()) ?? []));

  return async function open(test, query, { device = {}, prepare, folder = "games" } = {}) {
    // Served from above the site, since the games must work from any folder.
    starting ??= Promise.all([serve(TARGET), launch([`--force-device-scale-factor=${scale}`])]);
    const [host, browser] = await starting;
    const viewport = { width: 480, height: 400 };
    const context = await browser.newContext({ viewport, deviceScaleFactor: scale, ...device });
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();

    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    // A browser logs each call to a room server that is down.
    const isFault = (message) => message.type() === "error" && !message.text().startsWith("WebSocket connection");
    page.on("console", (message) => isFault(message) && faults.push(message.text()));
    context.on("request", (request) => {
      const url = request.url().replace(/^blob:/, "");
      if (!url.startsWith(host.url) && !url.startsWith("data:")) faults.push(`a request to ${request.url()}`);
    });
    test.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });

    if (prepare) await page.addInitScript(prepare);
    await page.goto(`${host.url}site/${folder}/?seed=1&${query}`);
    return page;
  };
}

/** Waits until the line that the page gives to screen readers matches. */
export async function status(page, pattern) {
  const appears = page.locator("#status", { hasText: pattern }).waitFor({ state: "attached" });
  await appears.catch(async () => assert.match(await page.locator("#status").textContent(), pattern));
}

/** Waits for this much time, as a clock's clamp counts it, and for three frames however slow they are. */
export function play(page, seconds) {
  return page.evaluate(async (seconds) => {
    const frame = () => new Promise(requestAnimationFrame);
    for (let frames = 0, last = await frame(); seconds > 0 || frames < 3; frames++) {
      const now = await frame();
      seconds -= Math.min((now - last) / 1000, 0.25);
      last = now;
    }
  }, seconds);
}

/** Presses keys slowly enough for each to have a frame of its own. */
export async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }
}

/** With SCREENS set to a folder, it keeps a picture of each page there. */
export async function photograph(name, pages) {
  if (!process.env.SCREENS) return;
  for (const [index, page] of pages.entries()) await page.screenshot({ path: path.join(process.env.SCREENS, `${name}-${index}.png`) });
}

/** Waits for the title, leaves it with `press`, and waits for the fight. */
export async function begin(page, press = () => page.keyboard.press("Space")) {
  await status(page, /^Title/);
  await press();
  await status(page, /^Playing/);
}

/** The bytes of a blob in the page's storage, read as docs/reference/formats.md describes it. A missing one is empty. */
export async function stored(page, key) {
  const text = (await page.evaluate((key) => localStorage.getItem(key), key)) ?? "";
  if (!(text.charCodeAt(0) >= 256)) return Buffer.from(text, "latin1");
  const bytes = Buffer.alloc(Math.ceil((text.length * 15) / 8));
  for (let bit = 0; bit < text.length * 15; bit++) {
    const number = text.charCodeAt(Math.floor(bit / 15)) - 256;
    bytes[bit >> 3] |= ((number >> bit % 15) & 1) << (bit & 7);
  }
  return inflateSync(bytes);
}

/** Waits for the menu, which saves the game, and returns the world in that save as a desktop reads it. */
export async function pausedWorld(page, game) {
  await status(page, /^Menu/);
  writeFileSync(scratchFile("auto.save"), await stored(page, `tanks/${game}-auto.save`));
  return desktop("tickwright", "inspect", scratchFile("auto.save")).world;
}

/** The way the first player faces, and whether they have just fired. */
export function conduct(world) {
  const { facing, reload } = world.players[0];
  return { facing, isFiring: reload !== null || world.shots.some((shot) => shot.shooter.Player === 0) };
}

/** How many colours the canvas shows in each of its quarters. */
export async function colours(page) {
  return coloursIn(page, await page.screenshot({ clip: await page.locator("canvas").boundingBox() }));
}

/** The same for any screenshot, which the page decodes. */
export function coloursIn(page, shot) {
  return page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const [width, height] = [image.width >> 1, image.height >> 1];
    const surface = new OffscreenCanvas(image.width, image.height).getContext("2d", { willReadFrequently: true });
    surface.drawImage(image, 0, 0);
    return [0, 1, 2, 3].map((quarter) => {
      const { data } = surface.getImageData((quarter & 1) * width, (quarter >> 1) * height, width, height);
      return new Set(new Uint32Array(data.buffer)).size;
    });
  }, [...shot]);
}
