// The games and a box in Firefox. Playwright drives only its own build of it, so this uses Puppeteer.
// It needs a display, because a headless Firefox has no WebGL 2 without a GPU.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { coloursIn, play } from "../../games/tanks/web/tests/player.mjs";
import { serve } from "../../xtask/web/browser.mjs";
import { lessons, read } from "../site/sources.mjs";
import { eventually, LIGHT, SITE } from "./harness.mjs";

const executablePath =
  process.env.FIREFOX ??
  (process.env.PATH ?? "")
    .split(path.delimiter)
    .flatMap((folder) => ["firefox-esr", "firefox"].map((name) => path.join(folder, name)))
    .find(existsSync);

const MISSING = "no Firefox: put `firefox-esr` or `firefox` on PATH, or its full path in FIREFOX";
const skip = !executablePath && !process.env.CI && MISSING;

let starting;
after(async () => Promise.all((await starting)?.map((started) => started.close()) ?? []));

/** A test that is given a page, and a function that opens a file of the site. It also fails on any logged error. */
function firefoxTest(name, body) {
  test(name, { skip }, async (t) => {
    assert.ok(executablePath, MISSING);
    starting ??= puppeteer
      .launch({ browser: "firefox", executablePath, headless: false, timeout: 120_000 })
      .then(async (browser) => [browser, await serve(SITE)]);
    const [browser, site] = await starting;
    const context = await browser.createBrowserContext();
    t.after(() => context.close());
    const page = await context.newPage();
    page.setDefaultTimeout(60_000);
    await page.setViewport({ width: 480, height: 400 });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await body(page, async (file) =>
      assert.ok((await page.goto(site.url + file)).ok(), `no ${file} in the site`),
    );
    // Firefox logs a worker's stray rejection, even one that the worker has dealt with.
    assert.deepEqual(
      errors.filter((error) => error !== "Error: lost"),
      [],
    );
  });
}

const picture = async (page) => (await page.$("canvas")).screenshot();
const stored = (page, key) => page.evaluate((key) => localStorage.getItem(key), key);

async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await play(page, 0.05);
  }
}

async function assertDrawn(page) {
  const counts = await coloursIn(page, await picture(page));
  assert.ok(Math.min(...counts) > 4, `its quarters have ${counts} colours`);
}

for (const game of ["reboot", "zero-day"]) {
  firefoxTest(`${game} starts, draws, steers by the keys and saves`, async (page, open) => {
    const screen = () => page.$eval("#status", (status) => /^\w*/.exec(status.textContent)[0]);
    await open(`games/?seed=1&game=${game}`);
    await eventually(screen, "Title");
    await press(page, " ");
    await eventually(screen, "Playing");
    await page.keyboard.down("ArrowLeft");
    await play(page, 1.5);
    await assertDrawn(page);
    await press(page, "Escape");
    await eventually(screen, "Menu");
    const save = await stored(page, `tanks/${game}-auto.save`);
    assert.equal(/players.*?facing.(Up|Down|Left|Right)/s.exec(save)?.[1], "Left");
  });
}

firefoxTest("the racer starts, draws, drives by the keys and keeps a setting", async (page, open) => {
  // The road ahead, clear of the lap's clock.
  const view = () =>
    page.screenshot({ encoding: "base64", clip: { x: 200, y: 130, width: 200, height: 60 } });
  const isMoving = async () => {
    const before = await view();
    await play(page, 0.3);
    return before !== (await view());
  };
  await open("racer/");
  await page.waitForSelector("canvas:focus");
  await play(page, 4);
  await assertDrawn(page);
  assert.equal(await isMoving(), false);
  await page.keyboard.down("ArrowUp");
  await play(page, 0.3);
  assert.equal(await isMoving(), true);
  await page.keyboard.up("ArrowUp");
  await press(page, "Escape", "ArrowDown", "ArrowDown", "ArrowDown", "Enter", "ArrowLeft");
  assert.match(await stored(page, "tickwright-racer/settings.cbor"), /volume/);
});

/** Waits for the box's run to end, and returns what it printed and its complaint. */
async function outcome(page, id) {
  const host = await page.waitForSelector(`#${id}:is([state=done], [state=failed])`);
  return host.evaluate(({ shadowRoot }) =>
    [".printed", ".message"].map((part) => shadowRoot.querySelector(part).textContent),
  );
}

async function withControl(page, key) {
  await page.keyboard.down("Control");
  await page.keyboard.press(key);
  await page.keyboard.up("Control");
}

/** Types a program into the box at box/, and runs it. */
async function run(page, program) {
  await page.click("#fall >>> .cm-line");
  await withControl(page, "a");
  await page.keyboard.type(program);
  await withControl(page, "Enter");
  return outcome(page, "fall");
}

firefoxTest("a box runs, draws, follows its slider and keeps the edit", async (page, open) => {
  await open("box/");
  await page.click("#fall >>> .actions .run");
  assert.deepEqual(await outcome(page, "fall"), ["landed after 120 frames", ""]);
  const landed = (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(canvas.width / 2, canvas.width * 0.55, 1, 1);
    return `#${[...data.slice(0, 3)].map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
  };
  await eventually(() => page.$eval("#fall >>> canvas", landed), LIGHT.blue);
  await page.focus("#fall >>> [name=gravity]");
  await page.keyboard.press("End");
  assert.deepEqual(await outcome(page, "fall"), ["landed after 60 frames", ""]);
  await page.reload();
  assert.equal(await page.$eval("#fall >>> [name=gravity]", ({ value }) => value), "400");
});

firefoxTest("a box names the line of each kind of fault, and runs again after it", async (page, open) => {
  await open("box/");
  for (const [code, complaint] of [
    ["let b = ;", /^Line 2: Syntax error/],
    ["show();", /^Line 2: ReferenceError: show is not defined. Add it to the import/],
    ["Clock.fixed(60).setSpeed(-1);", /^Line 2: RangeError: -1 is not a speed/],
    ['Promise.reject(new Error("lost"));', /^Line 2: Error: lost/],
    ["const f = () => 1 + f(); f();", /^Line 2: InternalError: too much recursion/],
    ["for (;;) console.log(1);", /^Line 2: Stopped: the program printed more than/],
    ["while (true);", /^Line 2: Stopped: the program ran for more than 10 seconds/],
  ]) {
    const [, message] = await run(page, `import { Clock } from "toolkit";\n${code}`);
    assert.match(message, complaint);
  }
  assert.deepEqual(await run(page, "console.log(self.origin)"), ["null", ""]);
});

firefoxTest("every box of the course prints what its Rust does", async (page, open) => {
  for (const lesson of lessons()) {
    await open(`learn/${lesson.page}`);
    for (const [, name] of lesson.body.matchAll(/```box\n(\w+)/g)) {
      await page.click(`#${name} >>> .actions .run`);
      assert.deepEqual(await outcome(page, name), [read(`course/prints/${name}.txt`).trimEnd(), ""]);
    }
  }
});
