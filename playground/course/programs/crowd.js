import { Rng, circle, line, print } from "toolkit";

const count = 300; // @slider 50..1000 by 50 Balls
const side = 20; // @slider 4..80 by 2 Cell size
const seed = 1; // @seed

const REACH = 8; // balls this close are touching
const rng = new Rng(seed);
const balls = Array.from({ length: count }, () => (
  { x: rng.below(400), y: rng.below(240) }
));
const touch = (a, b) => (a.x - b.x) ** 2 + (a.y - b.y) ** 2 < REACH ** 2;

// The plain way: test each ball against every one before it.
let tests = 0, touching = 0;
balls.forEach((ball, n) => {
  for (const other of balls.slice(0, n)) {
    tests += 1;
    if (touch(ball, other)) touching += 1;
  }
});
print(`every pair: ${tests} tests, ${touching} touching`);

// A spatial hash: test it against those in the nine cells around it.
const cells = new Map();
tests = touching = 0;
for (const ball of balls) {
  const column = Math.floor(ball.x / side), row = Math.floor(ball.y / side);
  for (const dx of [-1, 0, 1]) for (const dy of [-1, 0, 1]) {
    for (const other of cells.get(`${column + dx},${row + dy}`) ?? []) {
      tests += 1;
      if (!touch(ball, other)) continue;
      touching += 1;
      ball.touched = other.touched = true;
    }
  }
  const key = `${column},${row}`;
  cells.set(key, [...(cells.get(key) ?? []), ball]);
}
print(`spatial hash: ${tests} tests, ${touching} touching`);

for (let x = side; x < 400; x += side) line(x, 0, x, 240, "gray faint");
for (let y = side; y < 240; y += side) line(0, y, 400, y, "gray faint");
for (const { x, y, touched } of balls) {
  circle(x, y, REACH / 2, touched ? "red" : "blue hollow");
}
