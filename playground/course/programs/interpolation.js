import {
  Clock, circle, cos, keep, line, print, show, sin, text,
} from "toolkit";

const rate = 8; // @slider 2..60 Steps a second

const clock = Clock.fixed(rate);
let angle = 0, steps = 0, nearest = 80;
let current = place(angle), previous = current;

for (const [x, name] of [[100, "latest step"], [300, "blended"]]) {
  circle(x, 128, 80, "gray dashed");
  text(x, 18, name, "bold center");
}
keep();

for (let frame = 0; frame < 240; frame++) {
  clock.advance(1 / 60);
  for (const step of clock.steps()) {
    previous = current;
    angle += Math.PI * step.dt;
    current = place(angle);
    steps += 1;
    circle(100 + current.x, current.y, 2, "red");
    line(300 + previous.x, previous.y, 300 + current.x, current.y, "blue");
    keep();
  }

  const alpha = clock.alpha;
  const x = previous.x + (current.x - previous.x) * alpha;
  const y = previous.y + (current.y - previous.y) * alpha;
  nearest = Math.min(nearest, Math.hypot(x, y - 128));

  circle(100 + current.x, current.y, 11, "red");
  circle(300 + current.x, current.y, 11, "gray hollow");
  circle(300 + x, y, 11, "blue");
  text(300, 128, `alpha ${alpha.toFixed(2)}`, "gray center");
  show();
}
print(`240 frames, ${steps} steps`);
print(`the blend is ${(1000 / rate).toFixed(0)} ms behind`);
print(`it cuts corners by ${(80 - nearest).toFixed(1)} px`);

function place(angle) {
  return { x: 80 * cos(angle), y: 128 + 80 * sin(angle) };
}
