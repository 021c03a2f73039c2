// A run through reloads, other tabs, Back and a full storage.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { launchWithCache, serve, skip } from "../../../../xtask/web/browser.mjs";
import * as player from "./player.mjs";

const { begin, desktop, play, scratchFile, status } = player;
const open = player.browserAt(1);

/** What a desktop makes of a file in the page's storage. */
async function stored(page, name) {
  writeFileSync(scratchFile(name), await player.stored(page, `tanks/zero-day-${name}`));
  return desktop("tickwright", "inspect", scratchFile(name));
}

// These use only what Playwright and Puppeteer have in common.
async function shows(page, screen) {
  const isShown = () => page.$eval("#status", (status, screen) => status.value.startsWith(screen), screen);
  for (const deadline = Date.now() + player.PATIENCE_MS; !(await isShown()); await play(page, 0)) {
    assert.ok(Date.now() < deadline, `the page does not show "${screen}"`);
  }
}

async function press(page, key, screen) {
  await page.keyboard.press(key);
  await shows(page, screen);
}

async function continueRun(page) {
  await shows(page, "Title");
  await press(page, "Escape", "Menu");
  await press(page, "Enter", "Playing");
}

/** Holds each key in turn, opens the menu, and returns the save that it makes. */
async function driveAndPause(page, keys) {
  for (const key of keys) {
    await page.keyboard.down(key);
    await play(page, 0.25);
    await page.keyboard.up(key);
  }
  await press(page, "Escape", "Menu");
  return stored(page, "auto.save");
}

test("a run that is continued with other keys plays back whole", { skip }, async (t) => {
  const page = await open(t, "game=zero-day");
  await begin(page);
  const first = await driveAndPause(page, ["ArrowLeft", "ArrowUp", "ArrowLeft"]);
  await page.reload();
  await continueRun(page);
  const last = await driveAndPause(page, ["Space", "ArrowRight", "Space", "ArrowRight"]);
  assert.ok(last.world.seconds > first.world.seconds);

  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  const verdict = desktop("tanks", "verify", await download.path());
  assert.deepEqual([verdict.ok, verdict.checksum], [true, last.checksum]);
  assert.ok(desktop("tickwright", "inspect", await download.path()).start_step < first.start_step);

  await page.setInputFiles("input[type=file]", await download.path());
  await status(page, /^Watching/);
  await page.keyboard.press("End");
  await status(page, /^The replay has played as recorded/);
});

/** A browser whose tabs are really hidden and cached. Returns a function that opens the game in a new tab. */
async function tabs(t) {
  const [host, browser] = await Promise.all([serve(player.TARGET), launchWithCache()]);
  t.after(() => Promise.all([browser.close(), host.close()]));
  return async () => {
    const page = await browser.newPage();
    await page.setViewport({ width: 480, height: 400 });
    await page.goto(`${host.url}site/games/?game=zero-day&seed=1`);
    await shows(page, "Title");
    return page;
  };
}

test("an old tab goes on from a newer one's save, and never writes over it", { skip }, async (t) => {
  const newTab = await tabs(t);
  const old = await newTab();
  await press(old, "Space", "Playing");
  await driveAndPause(old, ["ArrowLeft"]);
  const newer = await newTab();
  await continueRun(newer);
  const further = await driveAndPause(newer, ["ArrowUp", "ArrowUp", "ArrowRight"]);

  await old.bringToFront();
  await press(old, "Escape", "Playing");
  const { world } = await driveAndPause(old, ["Space"]);
  assert.ok(world.seconds > further.world.seconds);
  assert.deepEqual(world.players[0].position, further.world.players[0].position);
});

test("nor does a page that Back restores from the cache", { skip }, async (t) => {
  const page = await (await tabs(t))();
  await page.evaluate(() => addEventListener("pageshow", (event) => (window.isRestored = event.persisted)));
  await press(page, "Space", "Playing");
  await driveAndPause(page, ["ArrowLeft"]);
  await page.goto(new URL("?game=zero-day", page.url()).href);
  await continueRun(page);
  const further = await driveAndPause(page, ["ArrowUp", "ArrowUp", "ArrowRight"]);

  await page.goBack();
  await play(page, 0.2);
  assert.equal(await page.evaluate(() => window.isRestored), true);
  await page.goto(new URL("icon.svg", page.url()).href);
  assert.equal((await stored(page, "auto.save")).checksum, further.checksum);
});

test("in a full storage the replay gives way to the save", { skip }, async (t) => {
  const page = await open(t, "game=zero-day");
  await begin(page);
  const first = await driveAndPause(page, ["ArrowLeft"]);
  await page.evaluate(() => {
    for (let size = 1 << 22; size > 0; size >>= 1) {
      try {
        localStorage.setItem("other", (localStorage.getItem("other") ?? "") + "x".repeat(size));
      } catch {
        // The next size is smaller.
      }
    }
  });
  await press(page, "Escape", "Playing");
  const last = await driveAndPause(page, ["Space", "ArrowUp", "Space", "ArrowRight"]);
  assert.ok(last.world.seconds > first.world.seconds + 0.5);
});
