// Editing a grid by mouse, finger and keyboard.

import assert from "node:assert/strict";
import { browserTest, LIGHT, PHONE } from "./harness.mjs";

const PROGRAM = `const map = \`
S.......
........
.......G
\`; // @grid
console.log(map.trim().replaceAll("\\n", " "));`;

async function middleOf(box, [column, row]) {
  const { x, y, width } = await box.canvas.boundingBox();
  return { x: x + ((column + 0.5) * width) / 8, y: y + ((row + 0.5) * width) / 8 };
}

/** Drags in one jump, as a quick hand does. */
async function drag(box, from, to = from) {
  const [start, end] = [await middleOf(box, from), await middleOf(box, to)];
  await box.page.mouse.move(start.x, start.y);
  await box.page.mouse.down();
  await box.page.mouse.move(end.x, end.y);
  await box.page.mouse.up();
  return box.settled();
}

browserTest("a click or a drag adds and removes walls, and spares the markers", async ({ page, openBox }) => {
  const box = await openBox(PROGRAM);
  assert.equal(await drag(box, [2, 0]), "S.#..... ........ .......G");
  assert.equal(await box.colorAt(125, 25), LIGHT.gray);
  assert.equal(await drag(box, [0, 2], [9, 2]), "S.#..... ........ #######G");
  assert.equal(await drag(box, [2, 0], [2, 2]), "S....... ........ ##.####G");
  await page.reload();
  assert.equal(await box.run(), "S....... ........ ##.####G");
});

browserTest("S and G drag, and stop short of a wall or of each other", async ({ openBox }) => {
  const box = await openBox(PROGRAM);
  assert.equal(await drag(box, [0, 0], [3, 1]), "........ ...S.... .......G");
  assert.equal(await drag(box, [7, 2], [7, 1]), "........ ...S...G ........");
  assert.equal(await drag(box, [7, 1], [3, 1]), "........ ...SG... ........");
  await drag(box, [0, 1]);
  assert.equal(await drag(box, [3, 1], [0, 1]), "........ #S..G... ........");
});

browserTest("the keyboard edits the grid, and each move is announced", async ({ page, openBox }) => {
  const box = await openBox(PROGRAM);
  await box.host.getByRole("application").focus();
  for (const key of "ArrowUp ArrowRight Space ArrowDown s ArrowRight G ArrowDown Enter".split(" ")) {
    await page.keyboard.press(key);
  }
  assert.equal(await box.settled(), ".#...... .SG..... ..#.....");
  assert.equal(await box.host.locator(".help [aria-live]").textContent(), "Column 3, row 3: wall");
});

browserTest(
  "a map reads the same with CRLF, a BOM, indentation, blank rows or small letters",
  async ({ openBox }) => {
    const box = await openBox(String.raw`import { Grid } from "toolkit";
for (const map of ["S#\n.G", "\ufeffS#\r\n.G\r\n", "\n  s# \n\n\t.g\n"]) {
  const grid = new Grid(map);
  console.log(grid.marks.join(""), grid.columns, grid.goal, grid.neighbors(grid.start));
}`);
    assert.deepEqual((await box.run()).split("\n"), Array(3).fill("S#.G 2 3 [2]"));
  },
);

/** Moves a finger smoothly from cell to cell. */
async function swipe(box, ...cells) {
  const screen = await box.page.context().newCDPSession(box.page);
  const touch = (type, ...touchPoints) => screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  const [first, ...rest] = await Promise.all(cells.map((cell) => middleOf(box, cell)));
  await touch("touchStart", first);
  let from = first;
  for (const to of rest) {
    for (let n = 1; n <= 8; n++) {
      await touch("touchMove", {
        x: from.x + ((to.x - from.x) * n) / 8,
        y: from.y + ((to.y - from.y) * n) / 8,
      });
    }
    from = to;
  }
  await touch("touchEnd");
}

browserTest(
  "a finger taps a wall, draws by setting off sideways, and drags a marker any way",
  async ({ page, openBox }) => {
    const box = await openBox(PROGRAM + "\n".repeat(30));
    await swipe(box, [6, 0]);
    assert.equal(await box.settled(), "S.....#. ........ .......G");
    await swipe(box, [3, 2], [4, 2], [4, 0]);
    assert.equal(await box.settled(), "S...#.#. ....#... ...##..G");
    await swipe(box, [7, 2], [7, 0]);
    assert.equal(await box.settled(), "S...#.#G ....#... ...##...");
    assert.equal(await page.evaluate(() => scrollY), 0);
  },
  PHONE,
);

browserTest(
  "a swipe up the grid scrolls the page, and draws nothing",
  async ({ page, openBox }) => {
    const box = await openBox(PROGRAM);
    await page.addStyleTag({ content: "body { height: 300vh }" });
    await swipe(box, [4, 2], [4.4, 0]);
    assert.deepEqual([await box.source(), await box.state()], [PROGRAM, "idle"]);
    await page.waitForFunction(() => scrollY > 0);
  },
  PHONE,
);
