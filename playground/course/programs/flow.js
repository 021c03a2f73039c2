import {
  Grid, Rng, circle, fps, keep, line, print, rect, show, text,
} from "toolkit";

const units = 1000; // @slider 50..1000 by 50 Units
const map = `
.........................
.........................
......#..........#.......
......#..........#.......
......#....#.....#.......
......#....#.....#####...
..S...#....#.........G...
......#....#.....#####...
......#....#.....#.......
...........#.....#.......
...........#.............
...........#.............
...........#.............
`; // @grid

const grid = new Grid(map);
const side = 400 / grid.columns;
const middle = (cell) => grid.place(cell).map((n) => (n + 0.5) * side);

// One search, outwards from the goal. Each cell notes the way back.
const toward = new Map([[grid.goal, grid.goal]]);
for (const cell of toward.keys()) {
  for (const next of grid.neighbors(cell)) {
    if (!toward.has(next)) toward.set(next, cell);
  }
}

// The units start anywhere but in a wall, one of them at S.
const rng = new Rng(1);
const cells = [...grid.marks.keys()].filter((n) => grid.marks[n] !== "#");
const anywhere = () => cells[rng.below(cells.length)];
let crowd = Array.from({ length: units }, anywhere);
crowd[0] = grid.start;
const offsets = crowd.map(() => [rng.below(11) - 6, rng.below(11) - 6]);

for (const [cell, next] of toward) {
  const [x, y] = middle(cell), [nx, ny] = middle(next);
  const dx = (nx - x) / 6, dy = (ny - y) / 6;
  line(x + dx, y + dy, x - dx + dy, y - dy + dx, "gray");
  line(x + dx, y + dy, x - dx - dy, y - dy - dx, "gray");
}
keep();

fps(8);
let moves = 0, arrived;
for (; ; moves++) {
  arrived = crowd.filter((cell) => cell === grid.goal).length;
  crowd.forEach((cell, n) => {
    if (cell === grid.goal) return;
    const [x, y] = middle(cell);
    const color = toward.has(cell) ? "blue" : "red";
    rect(x + offsets[n][0], y + offsets[n][1], 2.5, 2.5, color);
  });
  circle(...middle(crowd[0]), 5);
  text(10, 224, `${arrived} have arrived`);
  show();
  // No search: one look-up each. With no arrow, a unit stays where it is.
  const moved = crowd.map((cell) => toward.get(cell) ?? cell);
  if (moved.every((cell, n) => cell === crowd[n])) break;
  crowd = moved;
}
print(`one search explored ${toward.size} cells`);
print(`${arrived} of ${units} units arrived within ${moves} moves`);
