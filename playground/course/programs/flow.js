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

// The units start anywhere that has a way to the goal, one of them at S.
const rng = new Rng(1);
const cells = [...toward.keys()];
const anywhere = () => cells[rng.below(cells.length)];
let crowd = Array.from({ length: units }, anywhere);
if (toward.has(grid.start)) crowd[0] = grid.start;
const offsets = crowd.map(() => [rng.below(11) - 6, rng.below(11) - 6]);

for (const [cell, next] of toward) {
  const [x, y] = middle(cell), [nx, ny] = middle(next);
  const dx = (nx - x) / 6, dy = (ny - y) / 6;
  line(x + dx, y + dy, x - dx + dy, y - dy + dx, "gray");
  line(x + dx, y + dy, x - dx - dy, y - dy - dx, "gray");
}
keep();

fps(8);
let moves = 0;
for (; ; moves++) {
  const walking = crowd.filter((cell) => cell !== grid.goal).length;
  crowd.forEach((cell, n) => {
    if (cell === grid.goal) return;
    const [x, y] = middle(cell);
    rect(x + offsets[n][0], y + offsets[n][1], 2.5, 2.5, "blue");
  });
  circle(...middle(crowd[0]), 5);
  text(10, 224, `${units - walking} have arrived`);
  show();
  if (walking === 0) break;
  crowd = crowd.map((cell) => toward.get(cell)); // no search: one look-up
}
print(`one search explored ${toward.size} cells`);
print(`${units} units arrived within ${moves} moves`);
