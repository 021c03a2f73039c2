// Sliders, text fields and seeds.

import assert from "node:assert/strict";
import { browserTest, eventually, PHONE } from "./harness.mjs";

const SLIDER = "const n = 2; // @slider 0..10 by 0.5 Amount\nconsole.log(n * 2);";

async function ends(slider) {
  const { x, y, width, height } = await slider.boundingBox();
  return { left: x + 3, right: x + width - 3, y: y + height / 2 };
}

browserTest("a slider rewrites its constant and reruns, and follows an edit", async ({ page, openBox }) => {
  const box = await openBox(SLIDER);
  await box.field("Amount").press("ArrowRight");
  assert.equal(await box.settled(), "5");
  assert.equal(await box.source(), SLIDER.replace("n = 2", "n = 2.5"));
  await page.reload();
  assert.equal(await box.field("Amount").inputValue(), "2.5");
  await box.write("let other = -7; // @slider -9..9");
  assert.deepEqual([await box.field("other").inputValue(), await box.field("Amount").count()], ["-7", 0]);
  await box.button("Reset").click();
  assert.equal(await box.field("Amount").inputValue(), "2");
});

browserTest(
  "while a slider is dragged, the newest run wins over endless older ones",
  async ({ page, openBox }) => {
    const box = await openBox(`${SLIDER}\nwhile (n < 10) {}`);
    const { left, right, y } = await ends(box.field("Amount"));
    await page.mouse.move(left, y);
    await page.mouse.down();
    await eventually(() => page.workers().length, 1);
    await page.mouse.move(right, y, { steps: 20 });
    assert.deepEqual([await box.settled(), await box.message()], ["20", ""]);
    await page.mouse.up();
    await eventually(() => [page.frames().length, page.workers().length], [1, 0]);
  },
);

browserTest("the last of many quick changes is the one on show", async ({ page, openBox }) => {
  const box = await openBox(SLIDER);
  await box.field("Amount").focus();
  for (let presses = 0; presses < 11; presses++) await page.keyboard.press("ArrowRight");
  assert.equal(await box.settled(), "15");
});

browserTest("a text field's quotes and backslashes stay data", async ({ openBox }) => {
  const box = await openBox("const keys = 'a'; // @text Keys\nconsole.log(keys);");
  const typed = String.raw`"; throw 1; // @slider \n ${"`${2}`"} é`;
  await box.field("Keys").fill(typed);
  assert.deepEqual([await box.settled(), await box.message()], [typed, ""]);
  await box.field("Keys").press("Home");
  await box.field("Keys").pressSequentially("xy");
  assert.equal(await box.settled(), `xy${typed}`);
});

browserTest("New seed shows another seed, and typing a seed brings its world back", async ({ openBox }) => {
  const box = await openBox(`import { Rng } from "toolkit";
const seed = 42; // @seed
console.log(seed, new Rng(seed).below(4e9));`);
  const first = await box.run();
  await box.button("New seed").click();
  const [seed, number] = (await box.settled()).split(" ");
  assert.equal(await box.field("Seed").inputValue(), seed);
  assert.notEqual(number, first.split(" ")[1]);
  await box.field("Seed").fill("42");
  assert.equal(await box.settled(), first);
  for (const bad of ["-1", "1.5", "4294967296", ""]) await box.field("Seed").fill(bad);
  assert.match(await box.source(), /seed = 42;/);
});

browserTest("a control that is written wrongly is explained", async ({ openBox }) => {
  const box = await openBox("");
  const slider =
    "Line 2: A slider control is written like this: const speed = 50; // @slider 0..100 by 5 Speed";
  assert.equal(await box.complaintAbout("// A slip.\nconst a = 1; // @slider 9..1"), slider);
  assert.equal(await box.complaintAbout("// A slip.\nconst a = 1 + 1; // @slider 1..9"), slider);
  assert.equal(await box.complaintAbout("const a = `S..`; // @grid"), "Line 1: A grid needs exactly one G.");
});

browserTest("a control in a comment or a string is no control, and no fault", async ({ openBox }) => {
  const box = await openBox(`// const a = 1; // @slider 0..9
/*
const b = 1; // @slider 0..9
*/
// const map = \`
// S.G
// \`; // @grid
const help = \`
const c = 1; // @seed
\`;
const d = 4; // @slider 0..9
console.log(d, "// @text");`);
  assert.deepEqual([await box.run(), await box.message()], ["4 // @text", ""]);
  assert.deepEqual(await box.host.locator(".panel label").allTextContents(), ["d"]);
});

browserTest(
  "a finger works the slider and the buttons",
  async ({ page, openBox }) => {
    const box = await openBox(SLIDER);
    await box.button("Run").tap();
    assert.equal(await box.settled(), "4");
    const { right, y } = await ends(box.field("Amount"));
    await page.touchscreen.tap(right, y);
    await eventually(box.printed, "20");
  },
  PHONE,
);
