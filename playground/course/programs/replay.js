import { Rng, circle, fps, line, print, rect, show, text } from "toolkit";

const keys = "RRDDRRUURDDDLLLLDRRR"; // @text Keys: U D L R
const undo = 6; // @slider 0..20 Undo
const seed = 5; // @seed

const MOVES = { U: [0, -1], D: [0, 1], L: [-1, 0], R: [1, 0] };
const within = (n) => Math.max(0, Math.min(n, 5));

function update(world, key) {
  const [dx, dy] = MOVES[key.toUpperCase()] ?? [0, 0];
  world.x = within(world.x + dx);
  world.y = within(world.y + dy);
  const here = world.y * 6 + world.x;
  if (world.coins.has(here)) {
    world.coins.delete(here);
    world.score += 1;
    world.coins.add(world.rng.below(36)); // a new coin, somewhere
  }
}

// A seed and some keys are all it takes to make a world again.
function play(keys) {
  const rng = new Rng(seed);
  const world = { x: 0, y: 0, score: 0, coins: new Set(), rng };
  for (let n = 0; n < 10; n++) world.coins.add(rng.below(36));
  for (const key of keys) update(world, key);
  return world;
}

const live = play("");
let recording = "";
const kept = Math.max(0, keys.length - undo);
const worlds = { live, replay: play(""), undone: play("") };

fps(5);
drawAll();
for (const key of keys) {
  update(live, key);
  recording += key;
  worlds.replay = play(recording);
  worlds.undone = play(recording.slice(0, kept));
  drawAll();
}
for (const [name, { x, y, score, coins }] of Object.entries(worlds)) {
  const sum = [...coins].reduce((a, b) => a + b, 0);
  print(`${name}: at ${x},${y}, score ${score}, checksum ${sum}`);
}

function drawAll() {
  Object.entries(worlds).forEach(([name, world], n) => {
    const left = 10 + n * 130, top = 44;
    text(left + 60, 26, name, "bold center");
    for (let at = 0; at <= 120; at += 20) {
      line(left + at, top, left + at, top + 120, "gray faint");
      line(left, top + at, left + 120, top + at, "gray faint");
    }
    for (const coin of world.coins) {
      const x = coin % 6, y = Math.floor(coin / 6);
      circle(left + 10 + x * 20, top + 10 + y * 20, 4, "orange");
    }
    rect(left + 3 + world.x * 20, top + 3 + world.y * 20, 14, 14, "blue");
    text(left + 60, 180, `score ${world.score}`, "center");
  });
  const latest = recording.replace(/.+(.{20})/, "…$1");
  text(10, 218, `recording: seed ${seed}, ${latest}`, "gray");
  show();
}
