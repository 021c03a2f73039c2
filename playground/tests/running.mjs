// Running a program: the buttons, the picture, the bar, the tabs and the toolkit.

import assert from "node:assert/strict";
import { browserTest, eventually, LIGHT } from "./harness.mjs";

const SLIDE = `import { fps, rect, show } from "toolkit";
fps(10);
for (let n = 0; n < 10; n++) { rect(n * 40, 0, 40, 40, "red"); show(); }`;

browserTest("nothing runs until Run, and Ctrl+Enter or Cmd+Enter runs an edit", async ({ page, openBox }) => {
  const box = await openBox("console.log(1 / 8)");
  assert.deepEqual([await box.state(), await box.printed(), page.frames().length], ["idle", "", 1]);
  await box.host.locator(".invitation").click();
  assert.equal(await box.settled(), "0.125");
  for (const keys of ["Control+Enter", "Meta+Enter"]) {
    const before = await box.printed();
    await box.write(`console.log("${keys}")`);
    assert.equal(await box.printed(), before);
    await page.keyboard.press(keys);
    assert.equal(await box.settled(), keys);
    assert.equal(await box.source(), `console.log("${keys}")`);
  }
});

browserTest(
  "Run and Ctrl+Enter bring the picture into view, or else the text or the fault",
  async ({ page, openBox }) => {
    const box = await openBox("");
    const isInView = async (part) => {
      const { y, height } = await box.host.locator(part).boundingBox();
      return y > -1 && y + height < 421;
    };
    for (const run of [() => page.keyboard.press("Control+Enter"), () => box.button("Run").click()]) {
      for (const [program, part] of [
        [SLIDE, "canvas"],
        ["console.log(1)", ".printed"],
        ["oops", ".message"],
      ]) {
        await box.write(program + "\n".repeat(30));
        await page.evaluate(() => scrollTo(0, 9999));
        await run();
        await box.settled();
        assert.ok(await isInView(part), part);
      }
    }
  },
  { viewport: { width: 800, height: 420 } },
);

browserTest(
  "edits survive a reload, Reset discards them, and Reset can be undone",
  async ({ page, openBox }) => {
    const box = await openBox('console.log("original")');
    await box.write('console.log("mine")');
    await page.reload();
    assert.deepEqual([await box.state(), await box.run()], ["idle", "mine"]);
    await box.button("Reset").click();
    assert.deepEqual([await box.state(), await box.printed()], ["idle", ""]);
    await box.editor.press("ControlOrMeta+z");
    assert.equal(await box.run(), "mine");
    await box.button("Reset").click();
    await page.reload();
    assert.equal(await box.run(), "original");
  },
);

browserTest(
  "where storage is forbidden the box works, and says that edits are not saved",
  async ({ page, openBox }) => {
    await page.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => null }));
    const box = await openBox("console.log(1)");
    await box.write("console.log(2)");
    assert.equal(await box.run(), "2");
    assert.equal(await box.host.locator(".note").textContent(), "edited, not saved");
  },
);

browserTest("the picture is drawn from printed lines, and other lines are text", async ({ openBox }) => {
  const box = await openBox(String.raw`import { circle, print } from "toolkit";
print("@size 200 100\n@rect 0 0 20 20 red\n@rect 30 0 20 20 blue hollow\n@line 0 50 200 50 green bold");
circle(100 / 3, 80, 10);
print("@home is text", [1, 2], { a: 1 });`);
  assert.equal(await box.run(), '@home is text [1,2] {"a":1}');
  const colors = [
    [10, 10],
    [40, 10],
    [100, 50],
    [33, 80],
  ].map(([x, y]) => box.colorAt(x, y, 200));
  assert.deepEqual(await Promise.all(colors), [LIGHT.red, "", LIGHT.green, LIGHT.ink]);
  const { width, height } = await box.canvas.boundingBox();
  assert.equal(width / height, 2);

  await box.button("Raw output").click();
  const raw = await box.field("Raw output").locator(".cm-line").allTextContents();
  assert.deepEqual(raw.slice(3), [
    "@line 0 50 200 50 green bold",
    "@circle 33.33 80 10",
    await box.printed(),
  ]);
  assert.equal(await box.editor.isVisible(), false);
});

browserTest("kept shapes stay in later frames, and no others do", async ({ openBox }) => {
  const box = await openBox(`import { keep, rect, show } from "toolkit";
rect(0, 0, 9, 9); show(); rect(20, 0, 9, 9); keep(); show(); rect(40, 0, 9, 9);`);
  await box.run();
  const drawnIn = async (frame) => {
    await box.field("Frame").fill(`${frame}`);
    return (await Promise.all([4, 24, 44].map((x) => box.colorAt(x, 4)))).map(Boolean);
  };
  assert.deepEqual(await drawnIn(0), [true, false, false]);
  assert.deepEqual(await drawnIn(1), [false, true, false]);
  assert.deepEqual(await drawnIn(2), [false, true, true]);
});

browserTest(
  "an animation plays once at its own rate, and Run or Play restarts it",
  async ({ page, openBox }) => {
    await page.clock.install({ time: 0 });
    const box = await openBox(SLIDE);
    await page.clock.pauseAt(3_600_000);
    const after = async (ms) => {
      await page.clock.runFor(ms);
      return box.counter();
    };
    await box.run();
    assert.deepEqual([await after(0), await after(420), await after(5000)], ["1 / 10", "5 / 10", "10 / 10"]);
    await box.run();
    assert.equal(await after(220), "3 / 10");
    await box.button("Pause").click();
    assert.equal(await after(5000), "3 / 10");
    await box.button("Play").click();
    assert.equal(await after(220), "5 / 10");
    await box.button("Stop").click();
    assert.equal(await after(5000), "5 / 10");
    await box.field("Frame").press("End");
    await box.button("Play").click();
    assert.equal(await after(120), "2 / 10");
  },
);

browserTest(
  "the bar scrubs and steps; a reader who asks for less motion starts at the end",
  async ({ page, openBox }) => {
    const box = await openBox(SLIDE);
    await box.run();
    await box.button("Next frame").click();
    assert.equal(await box.counter(), "10 / 10");
    await box.button("Previous frame").click();
    assert.deepEqual([await box.counter(), await box.colorAt(340, 20)], ["9 / 10", LIGHT.red]);
    await box.field("Frame").click({ position: { x: 4, y: 17 } });
    assert.deepEqual([await box.counter(), await box.colorAt(340, 20)], ["1 / 10", ""]);
    await page.keyboard.press("ArrowRight");
    await box.button("Next frame").click();
    assert.deepEqual([await box.counter(), await box.colorAt(100, 20)], ["3 / 10", LIGHT.red]);
  },
  { reducedMotion: "reduce" },
);

browserTest("the picture follows the light or dark theme", async ({ page, openBox }) => {
  const box = await openBox('console.log("@rect 0 0 50 50")');
  await box.run();
  assert.equal(await box.colorAt(20, 20), LIGHT.ink);
  await page.emulateMedia({ colorScheme: "dark" });
  await eventually(() => box.colorAt(20, 20), "#e8eaee");
});

browserTest("Tab reaches every control, and passes through the editor", async ({ page, openBox }) => {
  const box = await openBox(`${SLIDE}\nconst n = 1; // @slider 0..5 Count`);
  await box.run();
  await box.button("Previous frame").focus();
  const visited = [];
  for (let presses = 0; presses < 11; presses++) {
    await page.keyboard.press("Tab");
    const name = ({ shadowRoot: { activeElement: e } }) => e && (e.ariaLabel ?? (e.name || e.textContent));
    visited.push(await box.host.evaluate(name));
  }
  const expected = [
    "Next frame",
    "Frame",
    "n",
    "Run",
    "Stop",
    "Reset",
    "Program",
    "Raw output",
    "Toolkit",
    "Program",
  ];
  assert.deepEqual(visited, [...expected, null]);
});

browserTest("the toolkit's source can be read, down to its Rust", async ({ page, openBox }) => {
  const box = await openBox("");
  await box.button("Toolkit").click();
  await box.host.getByText("Everything that a program can import").waitFor();
  await box.field("Toolkit").focus();
  await page.keyboard.press("ControlOrMeta+End");
  await box.host.getByText("math::atan2(y, x)").waitFor();
});

browserTest("the toolkit gives the crate's own results", async ({ openBox }) => {
  const box = await openBox(`import * as kit from "toolkit";
import { Clock, Latch, Rng, Timer, print as say } from "toolkit";
const clock = Clock.fixed(50), latch = new Latch(), dice = new Rng(42), timer = Timer.once(0.48);
latch.down(); latch.up(); latch.down(); latch.up();
clock.advance(3600);
const seen = [];
for (const step of clock.steps()) { seen.push(latch.take(clock)); timer.advance(step.duration); }
say(seen.length, clock.alpha, clock.dropped, timer.progress, timer.finished);
say(seen.slice(0, 5).map(({ pressed, released }) => pressed - released));
say([1, 2, 3, 4].map(() => 1 + dice.below(6)), new Rng(42).unit() * 2 ** 24 === 0xa15c02);
say(new Uint32Array(Float32Array.of(kit.sin(1)).buffer)[0].toString(16), kit.cos(0), kit.atan2(1, 0).toFixed(4));`);
  const expected = ["12 0.5 3599.75 0.5 false", "[1,-1,1,-1,0]", "[4,3,5,4] true", "3f576aa4 1 1.5708"];
  assert.deepEqual((await box.run()).split("\n"), expected);
});
