// The games, a reload and the boxes in WebKit, Safari's engine.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { coloursIn, play } from "../../games/tanks/web/tests/player.mjs";
import { serve } from "../../xtask/web/browser.mjs";
import { launch, skip } from "../../xtask/web/webkit.mjs";
import { lessons, read } from "../site/sources.mjs";
import { eventually, SITE } from "./harness.mjs";

let starting;
after(async () => Promise.all((await starting)?.map((started) => started.close()) ?? []));

/** A test that is given the page, and a function that opens a file of the site in it. */
function webkitTest(name, body) {
  test(name, { skip }, async () => {
    starting ??= launch().then(async (page) => [page, await serve(SITE)]);
    const [page, site] = await starting;
    await body(page, (file) => page.goto(site.url + file));
  });
}

async function press(page, ...keys) {
  for (const key of keys) {
    await page.press(key);
    await play(page, 0.05);
  }
}

async function assertDrawn(page, name) {
  const picture = await page.screenshot();
  if (process.env.SCREENS) writeFileSync(path.join(process.env.SCREENS, `webkit-${name}.png`), picture);
  const counts = await coloursIn(page, picture);
  assert.ok(Math.min(...counts) > 4, `its quarters have ${counts} colours`);
}

const stored = (page, key) => page.evaluate((key) => localStorage.getItem(key), key);
const hasFocus = (page) => page.evaluate(() => document.activeElement.tagName === "CANVAS");

for (const game of ["reboot", "zero-day"]) {
  webkitTest(`${game} draws, steers by the keys, and goes on after a reload`, async (page, open) => {
    const screen = () => page.evaluate(() => /^\w*/.exec(document.querySelector("#status").textContent)[0]);
    const facing = async () =>
      /players.*?facing.(Up|Down|Left|Right)/s.exec(await stored(page, `tanks/${game}-auto.save`))?.[1];
    await open(`games/?seed=1&game=${game}`);
    await eventually(screen, "Title");
    await press(page, " ");
    await eventually(screen, "Playing");
    await page.keyDown("Left");
    await play(page, 1.5);
    await page.keyUp("Left");
    await assertDrawn(page, game);

    // Nothing has saved it but the reload itself.
    await page.reload();
    await eventually(screen, "Title");
    assert.equal(await facing(), "Left");
    await press(page, "Escape", "Enter");
    await eventually(screen, "Playing");
    await press(page, "Escape");
    await eventually(screen, "Menu");
    assert.equal(await facing(), "Left");
  });
}

webkitTest("the racer draws, drives and keeps a setting", async (page, open) => {
  await open("racer/");
  await eventually(() => hasFocus(page), true);
  await page.keyDown("Up");
  await play(page, 4);
  await page.keyUp("Up");
  await assertDrawn(page, "racer");
  await press(page, "Escape", "Down", "Down", "Down", "Enter", "Left");
  assert.match(await stored(page, "tickwright-racer/settings.cbor"), /volume/);
});

webkitTest("Shove starts and draws", async (page, open) => {
  await open("shove/");
  await eventually(() => page.evaluate(() => document.querySelector("#alone").disabled), false);
  await page.evaluate(() => document.querySelector("#alone").click());
  await eventually(() => hasFocus(page), true);
  await press(page, "Enter");
  await play(page, 1);
  await assertDrawn(page, "shove");
});

/** Runs a box, and returns what it printed and its complaint. */
async function run(page, id) {
  await page.evaluate(() => customElements.whenDefined("tick-box").then(() => true));
  await page.evaluate(
    (id) => document.getElementById(id).shadowRoot.querySelector(".actions .run").click(),
    id,
  );
  await eventually(
    () => page.evaluate((id) => document.getElementById(id).matches("[state=done], [state=failed]"), id),
    true,
  );
  return page.evaluate(
    (id) =>
      [".printed", ".message"].map(
        (part) => document.getElementById(id).shadowRoot.querySelector(part).textContent,
      ),
    id,
  );
}

webkitTest("a box runs, follows its slider, and keeps the edit through a reload", async (page, open) => {
  const gravity = () => document.getElementById("fall").shadowRoot.querySelector("[name=gravity]").value;
  await open("box/");
  assert.deepEqual(await run(page, "fall"), ["landed after 120 frames", ""]);
  await page.evaluate(() =>
    document.getElementById("fall").shadowRoot.querySelector("[name=gravity]").focus(),
  );
  await page.press("End");
  await eventually(() => page.evaluate(gravity), "400");
  await page.reload();
  assert.deepEqual(await run(page, "fall"), ["landed after 60 frames", ""]);
});

webkitTest("every box of the course prints what its Rust does", async (page, open) => {
  for (const lesson of lessons()) {
    await open(`learn/${lesson.page}`);
    for (const [, name] of lesson.body.matchAll(/```box\n(\w+)/g)) {
      assert.deepEqual(await run(page, name), [read(`course/prints/${name}.txt`).trimEnd(), ""]);
    }
  }
});
