// Boxes in other people's pages, on hosts that send no special header.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { Box, boxTag, browserTest, eventually, PHONE, SCRIPT_TAG, SITE } from "./harness.mjs";

const HALF_SECOND = `
    import { Clock, print } from "toolkit";
    const clock = Clock.fixed(60);
    clock.setClamp(1);
    clock.advance(0.5);
    if (1 < 2) {
      print([...clock.steps()].length);
    }
`;

/** Tries each way out, towards the test's own server, and waits for each to succeed or fail. */
function attempts(url) {
  return `const tries = {
  fetch: () => fetch("${url}out/fetch", { mode: "no-cors" }),
  import: () => import("${url}out/import"),
  importScripts: () => importScripts("${url}out/importScripts"),
  socket: () => new Promise((end) => (new WebSocket("${url.replace("http", "ws")}out/socket").onerror = end)),
  xhr: () => { const request = new XMLHttpRequest(); request.open("GET", "${url}out/xhr", false); request.send(); },
};
for (const attempt of Object.values(tries)) try { await attempt(); } catch {}`;
}

browserTest(
  "fetch, import(), WebSocket and the rest do not leave a box",
  async ({ page, teacher, openBox }) => {
    const arrived = () => [...new Set(teacher.requests.filter((url) => url.startsWith("/out/")))].sort();
    const box = await openBox(`${attempts(teacher.url)}\nconsole.log("tried", self.origin);`);
    assert.equal(await box.run(), "tried null");
    assert.deepEqual(arrived(), []);

    // The same code in a plain worker does arrive, so the silence above is the policy's doing.
    const script = `(async () => { ${attempts(teacher.url)} })()`;
    await page.evaluate((code) => void new Worker(URL.createObjectURL(new Blob([code]))), script);
    await eventually(arrived, ["/out/fetch", "/out/import", "/out/importScripts", "/out/socket", "/out/xhr"]);
  },
);

browserTest("a page in another folder needs one file, and asks for no more", async ({ teacher, openBox }) => {
  teacher.requests.length = 0;
  const box = await openBox(HALF_SECOND);
  assert.equal(await box.run(), "30");
  assert.deepEqual(teacher.requests.slice(1), ["/assets/box/tick-box.js"]);
  assert.match(await box.source(), /^import .*\nconst[^]*\n {2}print.*\n}$/);
});

browserTest("the script can come from another origin, or the page from a file", async (hosts) => {
  const { page, site, teacher, folder, publish } = hosts;
  const foreign = publish(`${boxTag(HALF_SECOND)}<script src="${site.url}box/tick-box.js"></script>`);
  const local = pathToFileURL(path.join(folder, publish(SCRIPT_TAG + boxTag(HALF_SECOND))));
  for (const url of [teacher.url + foreign, local.href]) {
    await page.goto(url);
    assert.equal(await new Box(page).run(), "30");
  }
});

browserTest("a page's own policy needs only what the manual lists", async ({ page, teacher, publish }) => {
  const policy =
    "default-src 'none'; img-src data:; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval'; worker-src blob:";
  const meta = `<meta http-equiv="Content-Security-Policy" content="${policy}">`;
  await page.goto(teacher.url + publish(meta + SCRIPT_TAG + boxTag(HALF_SECOND)));
  const box = new Box(page);
  assert.equal(await box.run(), "30");
  assert.equal(await box.host.locator(".cm-scroller").evaluate((e) => getComputedStyle(e).display), "flex");
});

browserTest("a page's styles and direction change no pixel of a box", async ({ page, teacher, publish }) => {
  const program = `import { print, text } from "toolkit";
const n = 1; // @slider 0..9 Some words
text(100, 20, "(words), too!");
print("Hello, reader!");`;
  const lookIn = async (style) => {
    const place = "<style>tick-box { position: absolute; top: 0; left: 0; width: 600px; margin: 0 }</style>";
    await page.goto(teacher.url + publish(style + place + SCRIPT_TAG + boxTag(program)));
    const box = new Box(page);
    await box.run();
    return box.host.screenshot();
  };
  const loud = `<html dir="rtl"><style>* {
    letter-spacing: 3px; word-spacing: 9px; text-transform: uppercase; text-indent: 2em; white-space: pre;
    text-shadow: 1px 1px red; font: italic 30px/3 serif; color: red; -webkit-text-fill-color: red;
    writing-mode: vertical-rl; text-align-last: center; --ink: red; --paper: black; --mono: serif;
  }</style>`;
  assert.ok((await lookIn("")).equals(await lookIn(loud)));
  await page.addStyleTag({ content: "body { visibility: hidden }" });
  assert.equal(await new Box(page).canvas.isVisible(), false);
});

browserTest(
  "twenty boxes on a page keep their own programs, runs and edits",
  async ({ page, teacher, publish }) => {
    const tags = Array.from({ length: 20 }, (_, n) => boxTag(`console.log(${n})`));
    await page.goto(teacher.url + publish(SCRIPT_TAG + tags.join("") + SCRIPT_TAG));
    const boxes = tags.map((_, n) => new Box(page, `tick-box >> nth=${n}`));
    await boxes[0].write("while (true) {}");
    await boxes[0].button("Run").click();
    assert.deepEqual(
      [await boxes[7].run(), await boxes[19].run(), await boxes[8].state()],
      ["7", "19", "idle"],
    );
    await page.reload();
    assert.deepEqual(
      [await boxes[0].source(), await boxes[1].source()],
      ["while (true) {}", "console.log(1)"],
    );
  },
);

browserTest(
  "a box that a script adds works, and removing it ends its run",
  async ({ page, teacher, publish }) => {
    await page.goto(teacher.url + publish(SCRIPT_TAG));
    await page.evaluate(() => {
      document.body.append(Object.assign(document.createElement("tick-box"), { textContent: "for (;;);" }));
    });
    const box = new Box(page);
    await box.button("Run").click();
    await eventually(() => page.workers().length, 1);
    await box.host.evaluate((host) => document.body.append(host));
    assert.deepEqual([await box.state(), await box.source()], ["stopped", "for (;;);"]);
    await eventually(() => page.workers().length, 0);
  },
);

browserTest(
  "the page at box/ shows a whole page that works as it stands",
  async (hosts) => {
    const { page, site, teacher, folder } = hosts;
    await page.goto(`${site.url}box/`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
    assert.equal(await new Box(page, "#controls").run(), "hello: G is at 6,1, and the dice say 4 3");
    writeFileSync(path.join(folder, "assets/box/mine.html"), await page.locator("#page").textContent());
    await page.goto(`${teacher.url}assets/box/mine.html`);
    assert.equal(await new Box(page).run(), "landed after 120 frames");
  },
  PHONE,
);

browserTest("the example page works, and the box is at most 250 kB gzipped", async ({ page, site }) => {
  await page.goto(`${site.url}box/`);
  const box = new Box(page, "#fall");
  assert.equal(await box.run(), "landed after 120 frames");
  const { length } = gzipSync(readFileSync(path.join(SITE, "box/tick-box.js")));
  assert.ok(length <= 250_000, `${length} bytes`);
});

browserTest(
  "a box shrinks in a flex or grid parent",
  async ({ page, teacher, publish }) => {
    const wide = boxTag(`console.log("${"long ".repeat(60)}");`);
    const parents = ["flex", "grid"].map((display) => `<div style="display: ${display}">${wide}</div>`);
    await page.goto(teacher.url + publish(SCRIPT_TAG + parents.join("")));
    const widths = () => page.locator("tick-box").evaluateAll((boxes) => boxes.map((box) => box.offsetWidth));
    await eventually(widths, [344, 344]);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  },
  PHONE,
);

browserTest("a page's one-key shortcuts do not take what is typed in a box", async ({ page, openBox }) => {
  const box = await openBox("");
  await page.evaluate(() => addEventListener("keydown", (event) => event.preventDefault()));
  await box.editor.focus();
  await page.keyboard.type("s/n");
  assert.equal(await box.source(), "s/n");
});

browserTest(
  "a program that starts on its tag's line keeps all its sliders",
  async ({ page, teacher, publish }) => {
    const [a, b] = ["const a = 1; // @slider 0..9 A", "const b = 2; // @slider 0..9 B"];
    for (const text of [`${a}\n      ${b}\n    `, ` ${a}\n${b}`, `\n      ${a}\n      ${b}`]) {
      await page.goto(
        teacher.url + publish(`${SCRIPT_TAG}\n  <tick-box>\n    <pre>${text}</pre>\n  </tick-box>`),
      );
      assert.equal(await new Box(page).source(), `${a}\n${b}`);
    }
  },
);
