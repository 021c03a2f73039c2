// What a page stores: large blobs, and saves that a player takes to another browser.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { skip } from "../../../../xtask/web/browser.mjs";
import * as player from "./player.mjs";

const { begin, desktop, pausedWorld, play, press, scratchFile, status } = player;
const open = player.browserAt(1);

const GOLDEN = path.join(import.meta.dirname, "../../../golden/replays/zero-day-fixed.replay");
const everything = (page) => page.evaluate(() => ({ ...localStorage }));

async function driveAndPause(page, key) {
  await page.keyboard.down(key);
  await play(page, 0.4);
  await page.keyboard.up(key);
  await press(page, "Escape");
  return pausedWorld(page, "zero-day");
}

async function continueRun(page) {
  await status(page, /^Title/);
  await press(page, "Escape", "Enter");
  await status(page, /^Playing/);
}

test("a large blob of the first release opens, and is then stored packed", { skip }, async (t) => {
  const page = await open(t, "game=zero-day");
  await begin(page);
  await driveAndPause(page, "ArrowLeft");
  const key = "tanks/zero-day-auto.replay";
  const golden = readFileSync(GOLDEN, "latin1");
  await page.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: '<link rel="icon" href="data:,">' }));
  await page.goto(new URL("blank", page.url()).href);
  await page.evaluate(([key, text]) => localStorage.setItem(key, text), [key, golden]);

  for (const direction of ["ArrowUp", "ArrowRight"]) {
    await page.goto(new URL("./?game=zero-day", page.url()).href);
    await continueRun(page);
    await driveAndPause(page, direction);
  }
  const text = (await everything(page))[key];
  assert.ok(text.length < golden.length * 0.55, `${text.length} characters`);
  writeFileSync(scratchFile("unpacked.replay"), await player.stored(page, key));
  assert.equal(desktop("tanks", "verify", scratchFile("unpacked.replay")).ok, true);
  const [joined, first] = [scratchFile("unpacked.replay"), GOLDEN].map((file) => desktop("tickwright", "inspect", file));
  assert.ok(joined.steps > first.steps);
});

test("exported saves go on in another browser, and a wrong file changes nothing", { skip }, async (t) => {
  const prepare = () => (navigator.storage.persist = async () => (window.hasAsked = true));
  const first = await open(t, "game=zero-day", { prepare });
  await first.evaluate(() => localStorage.setItem("another-game/auto.save", "private"));
  await begin(first);
  const left = await driveAndPause(first, "ArrowLeft");
  assert.equal(await first.evaluate(() => window.hasAsked), true);
  // To OPTIONS, and there to the row above IMPORT SAVES, REPORT A BUG and BACK.
  await press(first, "ArrowUp", "ArrowUp", "Enter", "ArrowUp", "ArrowUp", "ArrowUp", "ArrowUp");
  await player.photograph("options", [first]);
  const [download] = await Promise.all([first.waitForEvent("download"), press(first, "Enter")]);
  const exported = readFileSync(await download.path(), "utf8");
  assert.deepEqual([download.suggestedFilename(), exported.includes("private")], ["tanks.saves", false]);

  const second = await open(t, "game=zero-day");
  await begin(second);
  await driveAndPause(second, "ArrowUp");
  await press(second, "ArrowUp", "ArrowUp", "Enter", "ArrowUp", "ArrowUp", "ArrowUp");
  const before = await everything(second);
  async function choose(text) {
    const [chooser] = await Promise.all([second.waitForEvent("filechooser"), press(second, "Enter")]);
    const asked = second.waitForEvent("dialog");
    await chooser.setFiles({ name: "tanks.saves", mimeType: "text/plain", buffer: Buffer.from(text) });
    return asked;
  }
  for (const [text, message] of [
    [exported.slice(0, 500), /the file is damaged/],
    [exported.replaceAll('"tanks/', '"racer/'), /another game's/],
    [exported.replace(":1,", ":2,"), /a newer version/],
    [exported, /^Replace this game's saves/],
  ]) {
    const dialog = await choose(text);
    assert.match(dialog.message(), message);
    await dialog.dismiss();
  }
  const question = await choose(exported.replace('"blobs":{', `"blobs":{"tanks/huge":"${"x".repeat(6e6)}",`));
  const [refusal] = await Promise.all([second.waitForEvent("dialog"), question.accept()]);
  assert.match(refusal.message(), /is full/);
  await refusal.dismiss();
  assert.deepEqual(await everything(second), before);

  // As a text editor on Windows would save it.
  const dialog = await choose(`\uFEFF${JSON.stringify(JSON.parse(exported), null, 2).replaceAll("\n", "\r\n")}`);
  await Promise.all([second.waitForEvent("load"), dialog.accept()]);
  await continueRun(second);
  await press(second, "Escape");
  assert.deepEqual((await pausedWorld(second, "zero-day")).players[0].position, left.players[0].position);
});

test("a page's own button exports the game as it is now", { skip }, async (t) => {
  const page = await open(t, "game=zero-day");
  await begin(page);
  await page.keyboard.press("ArrowLeft");
  await play(page, 0.3);
  const button = '<button data-tickwright="export" style="position: fixed; top: 0; z-index: 9">Export</button>';
  await page.evaluate((button) => document.body.insertAdjacentHTML("beforeend", button), button);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("[data-tickwright=export]")]);
  assert.ok("tanks/zero-day-auto.save" in JSON.parse(readFileSync(await download.path(), "utf8")).blobs);
});
