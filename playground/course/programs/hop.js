import { circle, fps, keep, line, print, rect, show, text } from "toolkit";

// One key for each frame: ^ jumps, and anything else does nothing.
const keys =
  ".....^.......^................^........................."; // @text Keys
const gravity = 1500; // @slider 1000..3000 by 100 Gravity

const dt = 1 / 30; // how long a frame lasts, in seconds
const world = { x: 0, height: 0, rise: 0, jumps: 0 };

fps(30);
line(0, 190, 400, 190, "gray bold");
line(0, 6, 400, 6, "gray bold");
text(200, 228, "the key that was read in each frame", "gray center");

for (const key of keys) { // 1. read the input
  update(world, key);     // 2. update the world
  draw(world, key);       // 3. draw it
}
print(`${keys.length} frames, ${world.jumps} jumps`);

function update(world, key) {
  if (key === "^" && world.height === 0) {
    world.rise = 440;
    world.jumps += 1;
  }
  world.x += 190 * dt;
  world.height += world.rise * dt;
  world.rise -= gravity * dt;
  if (world.height <= 0) { // the ground stops the fall
    world.height = 0;
    world.rise = 0;
  }
  if (world.height > 160) { // and the ceiling stops the rise
    world.height = 160;
    world.rise = 0;
  }
}

function draw(world, key) {
  const { height } = world;
  const x = 12 + world.x * Math.min(1, 56 / keys.length); // more keys must fit
  circle(x, 178 - height, 1.5, "blue");
  text(x, 208, key, key === "^" ? "red bold center" : "gray center");
  keep(); // the trail and the keys stay in the picture
  rect(x - 11, 167 - height, 22, 22, "blue");
  show();
}
