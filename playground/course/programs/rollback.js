import { circle, fps, keep, line, print, rect, show, text } from "toolkit";

// The other player's key in each step: U is up, D is down.
const keys =
  "....UUUUUUUUDDDDDDDDDDDDDDDD........UUUUUUUUUUUU......"; // @text Keys
const trip = 6; // @slider 0..12 Trip, steps
const delay = 2; // @slider 0..12 Input delay, steps

const MOVES = { U: -6, D: 6 };
function update({ y }, key) {
  const move = MOVES[key?.toUpperCase()] ?? 0;
  return { y: Math.max(-72, Math.min(y + move, 72)) };
}

// Keys are sent `delay` steps before they count, and so come this late.
const late = Math.max(0, trip - delay);
const worlds = [{ y: 0 }]; // our copy of the world before each step
const used = [];           // the key, heard or guessed, that each step had
let heard = "", theirs = worlds[0], rollbacks = 0, reruns = 0, jump = 0;

fps(10);
text(10, 16, "Gray: their paddle. Blue: where you see it", "bold");
text(10, 228, "Red: steps that were run again", "gray");

for (let now = 0; now < keys.length + late; now++) {
  const before = worlds.at(-1);
  let from = used.length;
  if (now >= late) { // one more of their keys arrives
    const step = heard.length;
    heard += keys[step];
    if (step < used.length && used[step] !== keys[step]) from = step;
  }
  const again = used.length - from;

  // Run from there to the present. The guess is "the same again".
  for (let step = from; step <= now && step < keys.length; step++) {
    used[step] = heard[step] ?? heard.at(-1) ?? ".";
    worlds[step + 1] = update(worlds[step], used[step]);
  }
  if (again > 0) rollbacks += 1;
  reruns += again;
  jump = Math.max(jump, Math.abs(worlds.at(-1).y - before.y));

  theirs = update(theirs, keys[now]);
  draw(now, from, again);
}
const ms = (steps) => `${(steps * 1000 / 60).toFixed(0)} ms`;
print(`your keys act after ${ms(delay)}; lockstep needs ${ms(trip)}`);
print(`${rollbacks} rollbacks, ${reruns} steps run again`);
print(`the longest move in one frame: ${jump} px`);
print(`it ends at ${worlds.at(-1).y} for you and ${theirs.y} for them`);

function draw(now, from, again) {
  const x = (step) => 10 + ((step + 1) * 335) / (keys.length + late);
  const y = (world) => 122 + world.y;
  const ours = worlds.at(-1);
  circle(x(now), y(theirs), 3, "gray hollow");
  circle(x(now), y(ours), 2, "blue");
  for (let step = from; step < from + again; step++) {
    const [a, b] = [worlds[step], worlds[step + 1]];
    line(x(step - 1), y(a), x(step), y(b), "red bold");
  }
  keep();
  rect(358, y(theirs) - 20, 10, 40, "gray");
  rect(376, y(ours) - 20, 10, 40, "blue");
  show();
}
