// The debugger in a browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { skip } from "../../../../xtask/web/browser.mjs";
import { browserAt, desktop, play } from "../../../tanks/web/tests/player.mjs";

const open = browserAt(1);

async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await play(page, 0.05);
  }
}

test("a typed edit outlasts a reload, and the game plays on from it", { skip }, async (t) => {
  const page = await open(t, "", { folder: "debugger", device: { viewport: { width: 800, height: 500 } } });
  const isKept = (wanted) => ("planted-wall/wall-debugger.bookmark" in localStorage) === wanted;
  await page.waitForSelector("canvas:focus");
  await play(page, 0.5);
  await press(page, "F2", "Home", "ArrowDown", "ArrowRight", "ArrowDown", "e");
  await page.waitForSelector("input:focus", { state: "attached" });
  await page.keyboard.type("123.5");
  await press(page, "Enter");
  await play(page, 0.5);
  await page.waitForFunction(isKept, true);

  await page.reload();
  await page.waitForSelector("canvas:focus");
  await press(page, "F2");
  await page.waitForFunction(isKept, false);
  await press(page, "F2");
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, "s")]);
  assert.equal(desktop("tickwright", "inspect", await file.path()).world.runner.x, 123.5);
});
