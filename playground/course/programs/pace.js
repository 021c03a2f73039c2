import { Clock, circle, keep, line, print, rect, show, text } from "toolkit";

const slow = 0.25; // @slider 0.05..1 by 0.05 Slow motion
const hitStopMs = 300; // @slider 0..500 by 5 Hit stop, ms

const clock = Clock.fixed(60);
const world = { shot: 20, target: true, steps: 0 };

function update(step) {
  world.steps = step.number;
  world.shot += 140 * step.dt;
  if (world.target && world.shot >= 299) {
    world.target = false;
    clock.hitStop(hitStopMs / 1000);
    print(`hit on step ${step.number}, at x = ${world.shot.toFixed(1)}`);
  }
}

line(20, 80, 20, 215, "gray");
line(20, 215, 390, 215, "gray");
text(26, 84, "game time", "gray");
text(390, 227, "real time", "gray right");

let frame = 0;
while (world.steps < 150) {
  frame += 1;
  const paused = frame > 30 && frame <= 60;
  const slowed = frame > 90 && frame <= 150;
  clock.setPaused(paused);
  clock.setSpeed(slowed ? slow : 1);

  clock.advance(1 / 60);
  const hadTarget = world.target;
  for (const step of clock.steps()) update(step);

  const x = 20 + frame * 1.35, y = 215 - (world.steps + clock.alpha) * 0.85;
  circle(x, y, 1.5, "blue");
  if (frame === 45) text(x, y - 13, "pause", "center");
  if (frame === 120) text(x, y - 17, "slow motion", "center");
  if (hadTarget && !world.target) text(x + 8, y + 16, "hit stop");
  keep();
  rect(305, 16, 36, 36, world.target ? "red" : "red dashed");
  circle(world.shot - 140 * (1 - clock.alpha) / 60, 34, 6);
  show();
}
print(`${world.steps} steps took ${(frame / 60).toFixed(2)} s of real time`);
