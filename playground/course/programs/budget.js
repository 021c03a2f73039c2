import { Rng, keep, line, print, rect, show, text } from "toolkit";

const rate = 60; // @slider 30..144 Frames a second
const seed = 3; // @seed

const budget = 1000 / rate; // milliseconds
const rng = new Rng(seed);
const y = (ms) => 215 - ms * 5.5;
let late = 0;

line(10, y(budget), 390, y(budget), "dashed");
text(20, 16, `Dashed: the budget, ${budget.toFixed(2)} ms`, "bold");
text(20, 228, "Each bar is one frame's work", "gray");

for (let frame = 0; frame < 60; frame++) {
  // Most frames are cheap. Now and then something explodes.
  const explosion = rng.below(10) === 0 ? 14 : 0;
  const work = 5 + rng.below(8) + explosion;
  const over = work > budget;
  if (over) late += 1;

  const x = 20 + frame * 6;
  rect(x, y(work), 4.5, work * 5.5, over ? "red" : "blue");
  if (over) text(x + 2, y(work) - 8, "!", "red bold center");
  keep();
  show();
}
print(`budget: ${budget.toFixed(2)} ms`);
print(`${late} of 60 frames are late`);
