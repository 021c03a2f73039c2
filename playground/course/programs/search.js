import { Grid, circle, keep, line, print, rect, show, text } from "toolkit";

const map = `
.........................
.........................
.........................
...............#.........
...............#.........
...............#.........
.......S.......#.....G...
...............#.........
...............#.........
.........................
.........................
.........................
.........................
`; // @grid

const grid = new Grid(map);
const side = 400 / grid.columns;
const middle = (cell) => grid.place(cell).map((n) => (n + 0.5) * side);

// Explores the most promising cell next, until it meets the goal.
// `guess` says how far a cell may still be from the goal.
function search(guess) {
  const paths = new Map([[grid.start, [grid.start]]]);
  const promise = (cell) => paths.get(cell).length + guess(cell);
  const open = [grid.start], explored = [];
  while (open.length > 0) {
    open.sort((a, b) => promise(a) - promise(b) || guess(a) - guess(b));
    const cell = open.shift(), path = paths.get(cell);
    explored.push(cell);
    if (cell === grid.goal) return { explored, path };
    for (const next of grid.neighbors(cell)) {
      if (paths.get(next)?.length <= path.length + 1) continue;
      if (!paths.has(next)) open.push(next);
      paths.set(next, [...path, next]);
    }
  }
  return { explored, path: [] };
}

const dijkstra = search(() => 0);
const aStar = search((cell) => {
  const [x, y] = grid.place(cell), [gx, gy] = grid.place(grid.goal);
  return Math.abs(gx - x) + Math.abs(gy - y);
});

report("Dijkstra", dijkstra);
report("A*", aStar);

function report(name, { explored, path }) {
  const found = path.length ? `a path of ${path.length - 1}` : "no path";
  print(`${name}: ${explored.length} cells explored, ${found}`);
}

rect(10, 217, 14, 14, "blue faint");
text(30, 224, "Dijkstra");
circle(105, 224, 3, "orange");
text(115, 224, "A*");
dijkstra.explored.forEach((cell, n) => {
  const [x, y] = middle(cell);
  rect(x - side / 2, y - side / 2, side, side, "blue faint");
  keep();
  for (const cell of aStar.explored.slice(0, n + 1)) {
    circle(...middle(cell), 3, "orange");
  }
  if (n < dijkstra.explored.length - 1) show();
});
aStar.path.slice(1).forEach((cell, n) => {
  line(...middle(aStar.path[n]), ...middle(cell), "bold");
});
