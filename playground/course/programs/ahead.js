import { Clock, circle, keep, line, print, show, text } from "toolkit";

const rate = 10; // @slider 5..60 by 5 Steps a second

// The key is down from this frame on, at 120 frames a second.
const PRESS = 26, SPEED = 200;
const update = (x, held) => x + (held ? SPEED / rate : 0);
const blend = (from, to, alpha) => from + (to - from) * alpha;

const clock = Clock.fixed(rate), waits = new Map();
let previous = 0, current = 0;

text(10, 18, "How far each picture has moved, as time goes by", "gray");
line(20 + PRESS * 4, 30, 20 + PRESS * 4, 218, "gray dashed");
text(20 + PRESS * 4, 228, "press", "gray center");
text(20, 50, "run-ahead", "blue bold");
text(20, 70, "blended", "red bold");

for (let frame = 1; frame <= 90; frame++) {
  const held = frame >= PRESS;
  clock.advance(1 / 120);
  for (let steps = [...clock.steps()].length; steps > 0; steps--) {
    previous = current;
    current = update(current, held);
  }
  // The next step, run early on a copy, with the key as it is now.
  const next = update(current, held);

  for (const [name, x, color] of [
    ["blended", blend(previous, current, clock.alpha), "red"],
    ["run-ahead", blend(current, next, clock.alpha), "blue"],
  ]) {
    if (x > 0.01 && !waits.has(name)) waits.set(name, frame - PRESS);
    circle(20 + frame * 4, 210 - x * 1.2, 2, color);
  }
  keep();
  show();
}
for (const name of ["blended", "run-ahead"]) {
  print(`${name}: the picture moves ${waits.get(name)} frames later`);
}
