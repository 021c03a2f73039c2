import { Clock, keep, print, rect, show, text } from "toolkit";

const costMs = 20; // @slider 4..30 One update, ms

// Plays for five seconds on a machine whose updates cost this much.
function play(name, color, { clamp, watch }) {
  const clock = Clock.fixed(60);
  clock.setClamp(clamp);
  const frames = [];
  let elapsed = 1 / 60, steps = 0;
  for (let now = 0; now < 5; now += elapsed) {
    clock.advance(elapsed);
    steps = [...clock.steps()].length;
    const spent = (steps * costMs) / 1000;
    if (watch) clock.reportUpdateTime(spent);
    elapsed = Math.max(spent + 0.002, 1 / 60); // drawing takes 2 ms
    frames.push({ now, elapsed, steps });
  }
  print(`${name}: ${(1 / elapsed).toFixed(1)} fps,`,
    steps, steps === 1 ? "step a frame" : "steps a frame");
  return { name, color, frames };
}

const games = [
  play("no limit", "red", { clamp: 3600 }),
  play("clamped", "orange", { clamp: 0.25 }),
  play("clamped and watched", "blue", { clamp: 0.25, watch: true }),
];

games.forEach(({ name }, n) => text(10, 16 + n * 72, name, "bold"));
text(10, 228, "Each block is a frame; the number is its steps", "gray");
for (let shown = 1; shown <= 150; shown++) {
  games.forEach(({ frames, color }, n) => {
    while (frames[0]?.now < shown / 30) {
      const { now, elapsed, steps } = frames.shift();
      const x = 10 + now * 76, width = Math.min(elapsed * 76, 391 - x);
      rect(x, 28 + n * 72, width - Math.min(1, width / 3), 38, color);
      if (width > 17) text(x + width / 2, 47 + n * 72, steps, "paper center");
    }
  });
  keep();
  show();
}
