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

browserTest(
  "a finger draws walls and drags a marker",
  async ({ page, openBox }) => {
    const box = await openBox(PROGRAM);
    const screen = await page.context().newCDPSession(page);
    const swipe = async (from, to) => {
      for (const [type, cells] of [
        ["touchStart", [from]],
        ["touchMove", [to]],
        ["touchEnd", []],
      ]) {
        const touchPoints = await Promise.all(cells.map((cell) => middleOf(box, cell)));
        await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
      }
      return box.settled();
    };
    assert.equal(await swipe([4, 2], [4, 0]), "S...#... ....#... ....#..G");
    assert.equal(await swipe([0, 0], [1, 2]), "....#... ....#... .S..#..G");
  },
  PHONE,
);
