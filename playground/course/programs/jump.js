import { Clock, circle, keep, line, print, show, text } from "toolkit";

const launch = 300; // @slider 200..320 by 10 Jump, px/s

const gravity = 900, ledge = 56;
const machines = [[15, "red"], [30, "blue"], [60, "green"], [144, "ink"]];

function update(body, dt) {
  body.time += dt;
  body.height += body.rise * dt;
  body.rise -= gravity * dt;
  body.peak = Math.max(body.peak, body.height);
}

// Plays one jump, and notes where each frame shows the body.
function jump(fps, fixed) {
  const body = { time: 0, height: 0, rise: launch, peak: 0 };
  const clock = Clock.fixed(60);
  const dots = [];
  while (body.height > -0.001) {
    dots.push({ ...body });
    if (fixed) {
      clock.advance(1 / fps);
      for (const step of clock.steps()) update(body, step.dt);
    } else {
      update(body, 1 / fps);
    }
  }
  return { dots, peak: body.peak.toFixed(2) };
}

const y = (height) => 208 - height * 2.6;
const marks = [];
machines.forEach(([fps, color], n) => {
  const [variable, fixed] = [jump(fps, false), jump(fps, true)];
  print(`${fps} fps:`.padStart(8),
    `variable ${variable.peak}, fixed ${fixed.peak}`);
  // The slower the machine, the larger its dots.
  const radius = [4.4, 3, 1.9, 0.9][n];
  for (const [left, { dots }] of [[14, variable], [214, fixed]]) {
    for (const dot of dots) marks.push({ ...dot, left, radius, color });
  }
  circle(50 + n * 85, 226, radius, color);
  text(62 + n * 85, 226, `${fps} fps`, color);
});

for (const [left, name] of [[0, "variable step"], [200, "fixed step"]]) {
  text(left + 100, 14, name, "bold center");
  line(left + 8, y(0), left + 192, y(0), "gray");
  line(left + 8, y(ledge), left + 192, y(ledge), "gray dashed");
  text(left + 8, y(ledge) - 9, "ledge", "gray");
}
keep();
for (let now = 0; now < 0.8; now += 0.008) {
  for (const { left, time, height, radius, color } of marks) {
    if (time <= now) circle(left + time * 225, y(height), radius, color);
  }
  show();
}
