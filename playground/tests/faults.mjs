// Programs that go wrong: each gets a message, and the page lives on.

import assert from "node:assert/strict";
import { Box, boxTag, browserTest, eventually, SCRIPT_TAG } from "./harness.mjs";

const IMPORTS = 'import {\n  Clock, Grid, Rng, circle, print, rect, size,\n} from "toolkit";\n';
const RAGGED = String.raw`new Grid("S.G\n..");`;
const NEVER_ENDS = "Is there a loop that never ends?";
const TOO_LONG = `Stopped: the program ran for more than 10 seconds. ${NEVER_ENDS}`;

browserTest("an endless loop is stopped, and the page answers meanwhile", async ({ page, openBox }) => {
  const box = await openBox('console.log("before");\nwhile (true) {}');
  await box.button("Run").click();
  await box.button("Toolkit").click();
  assert.deepEqual([await box.field("Toolkit").isVisible(), await box.state()], [true, "running"]);
  assert.equal(await box.settled(), "before");
  assert.equal(await box.message(), `Line 2: ${TOO_LONG}`);
  await eventually(() => [page.frames().length, page.workers().length], [1, 0]);
});

browserTest("the line named is the loop that never ends, not one around it or inside it", async (hosts) => {
  const { page, teacher, publish } = hosts;
  const cases = [
    ["function f() {\n  for (let n = 0; n < 999; n++);\n}\ndo {\n  f();\n} while (true);", 4],
    ["for (const n of [1, 2]) {\n  for (let k = 0; k < 9; k++);\n  while (n > 1) await 0;\n}", 3],
    ["let n = 90;\nconst fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2));\nwhile (n--) fib(n);", 2],
  ];
  await page.goto(teacher.url + publish(SCRIPT_TAG + cases.map(([program]) => boxTag(program)).join("")));
  const boxes = cases.map((_, n) => new Box(page, `tick-box >> nth=${n}`));
  for (const box of boxes) await box.button("Run").click();
  for (const [n, box] of boxes.entries()) {
    await box.settled();
    assert.equal(await box.message(), `Line ${cases[n][1]}: ${TOO_LONG}`);
  }
});

browserTest("an endless loop that draws is named, and not its drawing call", async ({ openBox }) => {
  const box = await openBox("");
  const start = 'import { circle, show } from "toolkit";\nconst dot = () => circle(1, 1, 1);\n';
  for (const body of ["dot();", "for (let n = 0; n < 50; n++) dot();\nshow();"]) {
    assert.match(await box.complaintAbout(`${start}while (true) {\n${body}\n}`), /^Line 3: Stopped/);
  }
});

browserTest("loops and functions of every form mean what they say", async ({ openBox }) => {
  const box = await openBox(`let s = ""
a: b: for (const x of "12") for (const y in [0, 0]) { if (y > 0) continue a; s += x }for(;;)break
if (!s) while (s); else do s += "d"; while (false)
for await (const x of (function* () { for (var n = 3; n < 5; ) yield n++ })()) s += x
class A extends Array { constructor() { super(1) } get g() {return"g"} }
const f = (x = () => 5) => (y) => ({ z: x() + y }), nothing = () => {}
try { throw"t" } catch (t) { s += t }
console.log(s, new A().g, f()(1).z, nothing())`);
  assert.deepEqual([await box.run(), await box.message()], ["12d34t g 6 undefined", ""]);
});

browserTest("Stop ends a run at once, and the next one works", async ({ page, openBox }) => {
  const box = await openBox("while (true) {}");
  await box.button("Run").click();
  await eventually(() => page.workers().length, 1);
  await box.button("Stop").click();
  assert.deepEqual([await box.state(), await box.message()], ["stopped", "Stopped."]);
  await eventually(() => page.workers().length, 0);
  assert.equal(await box.complaintAbout("console.log(2)"), "");
  assert.equal(await box.printed(), "2");
});

browserTest(
  "a flood of lines, letters or shapes is stopped, even if the program catches it",
  async ({ openBox }) => {
    const box = await openBox("");
    for (const [flood, what] of [
      ["for (;;) circle(1, 1, 1);", "drew more than 10,000 shapes in one frame"],
      ['for (;;) print("x".repeat(100000));', "printed more than 8,000,000 characters"],
      ["for (;;) try { print(1); } catch {}", "printed more than 200,000 lines"],
    ]) {
      assert.equal(
        await box.complaintAbout(IMPORTS + flood),
        `Line 4: Stopped: the program ${what}. ${NEVER_ENDS}`,
      );
    }
    assert.match(await box.printed(), /^(1\n){10000}\n… The rest is under Raw output\.$/);
  },
);

browserTest("errors point at the reader's line", async ({ openBox }) => {
  const box = await openBox("");
  for (const [code, complaint] of [
    ["let a = 1;\nlet b = ;", "Line 5: Syntax error: Unexpected token."],
    ['print("open);', "Line 4: Syntax error: Unterminated string constant."],
    ["}); (function () {", "Line 4: Syntax error: Unexpected token."],
    ["function f() {\n  return nothing;\n}\nf();", "Line 5: ReferenceError: nothing is not defined"],
    ["show();", 'Line 4: ReferenceError: show is not defined. Add it to the import from "toolkit".'],
    ["const f = () => f();\nf();", "Line 4: RangeError: Maximum call stack size exceeded"],
    ['await 0;\nthrow new Error("late");', "Line 5: Error: late"],
    ['\nPromise.reject(new Error("lost"));', "Line 5: Error: lost"],
    ["throw 7;", "Line 4: 7"],
    ['import x from "./x.js";', 'Line 4: A program can import only from "toolkit".'],
    ["export const a = 1;", "Line 4: A program has nothing to export to."],
    ["\nClock.fixed(60).setSpeed(-1);", "Line 5: RangeError: -1 is not a speed: choose 0 to 1,000,000"],
    ["Clock.fixed(60).advance(0 / 0);", "Line 4: TypeError: expected a finite number, not NaN"],
    ["new Rng(0.5);", "Line 4: RangeError: expected a whole number from 0 to 4294967295, not 0.5"],
    [
      "setInterval(print, 16);",
      "Line 4: A program cannot wait. Write a plain loop, and call show() after each frame.",
    ],
    ['new Grid("S G");', 'Line 4: RangeError: Row 1 of the grid has " ". Use only # . S and G.'],
    [RAGGED, "Line 4: RangeError: Row 2 of the grid has 2 cells, but row 1 has 3."],
  ]) {
    assert.equal(await box.complaintAbout(IMPORTS + code), complaint);
  }
  assert.equal(await box.host.locator(".fault").textContent(), RAGGED);
  await box.write("fixed");
  assert.equal(await box.host.locator(".fault").count(), 0);
  assert.match(
    await box.complaintAbout('// A slip.\nimport { cirle } from "toolkit";'),
    /^Line 2: The toolkit has no "cirle"/,
  );
});

browserTest("NaN or anything else that cannot be drawn is an error", async ({ openBox }) => {
  const box = await openBox("");
  for (const [code, complaint] of [
    ["circle(10, 0 / 0, 5);", "circle: y is NaN, but it must be a finite number."],
    ["rect(0, 0, 1 / 0, 5);", "rect: width is Infinity, but it must be a finite number."],
    ["rect(0, 0, 5);", "rect: height is undefined, but it must be a finite number."],
    ['circle("1", 2, 3);', 'circle: x is "1", but it must be a finite number.'],
    ['print("@line 0 0 NaN 4");', "line: x2 is NaN, but it must be a finite number."],
    ['print("@circle 1 2");', "circle: radius is missing, but it must be a finite number."],
    ["circle(1, 2, -3);", "circle: radius is -3; it cannot be negative."],
    ["size(100, 5000);", "size: height is 5000, but it must be from 10 to 200."],
  ]) {
    assert.equal(await box.complaintAbout(IMPORTS + code), `Line 4: ${complaint}`);
  }
  assert.match(
    await box.complaintAbout(`${IMPORTS}circle(1, 2, 3, "pink");`),
    /"pink" is no style. Choose from ink,/,
  );
});

browserTest("printed text, messages and labels stay text", async ({ openBox }) => {
  const markup = "<img src=x><b>bold</b>&amp;";
  const box = await openBox(`import { print, text } from "toolkit";
const words = "${markup}"; // @text ${markup}
text(0, 0, "one\\n@circle NaN");
print(words);
throw words;`);
  assert.deepEqual([await box.run(), await box.message()], [markup, `Line 5: ${markup}`]);
  assert.equal(await box.field(markup).inputValue(), markup);
  await box.button("Raw output").click();
  assert.equal(await box.host.locator("img, b").count(), 0);
});
