import { Clock, keep, line, print, rect, show, text } from "toolkit";

const hz = 60; // @slider 60..144 by 12 Display, Hz
const rate = 60; // @slider 30..144 by 6 Steps a second
const workMs = 3; // @slider 1..5 Work, ms

// How long before the refresh that shows it each loop reads the input.
const refresh = 1000 / hz;
const loops = {
  "read, then wait": 2 * refresh - workMs,
  "wait, then read": refresh,
  "late start": workMs + 1.5,
};

// One frame for each refresh. Only a frame with a step can act on a press.
const clock = Clock.fixed(rate), frames = [];
for (let n = 1; n <= 2 * hz; n++) {
  clock.advance(1 / hz);
  frames.push({ shown: n * refresh, steps: [...clock.steps()].length });
}

function latency(press, lead) {
  const acts = ({ shown, steps }) => steps > 0 && shown - lead >= press;
  return frames.find(acts).shown - press;
}

const presses = []; // for each loop, one that waits as long as the average
for (const [name, lead] of Object.entries(loops)) {
  let sum = 0; // over a second of evenly spread presses
  for (let n = 0; n < 10000; n++) sum += latency(100.05 + n / 10, lead);
  print(`${name}: ${(sum / 10000).toFixed(1)} ms on average`);
  const times = frames.filter((f) => f.steps).map((f) => f.shown - sum / 10000);
  presses.push(times.find((press) => press > 116));
}

// The picture follows those presses, slowed down.
const x = (ms) => 10 + (ms - 105) * 4;
text(10, 228, "Ticks: refreshes. Blocks: work, faint with no step", "gray");
Object.entries(loops).forEach(([name, lead], n) => {
  const y = 16 + n * 70;
  text(10, y, name, "bold");
  text(x(presses[n]) - 5, y + 19, "press", "red right");
  for (const { shown, steps } of frames) {
    const start = shown - Math.min(lead, refresh);
    if (shown < 105 || shown > 200) continue;
    line(x(shown), y + 28, x(shown), y + 52, "gray");
    if (start < 105) continue;
    rect(x(start), y + 34, workMs * 4, 12, steps ? "blue" : "blue faint");
    if (lead <= refresh || shown - lead < 105) continue;
    // This loop sits on its input while it waits.
    line(x(shown - lead), y + 40, x(start), y + 40, "blue dashed");
  }
});
keep();
for (let ms = 0; ms <= 70; ms += 0.4) {
  Object.values(loops).forEach((lead, n) => {
    const y = 35 + n * 70, whole = latency(presses[n], lead);
    rect(x(presses[n]), y - 5, Math.min(ms, whole) * 4, 10, "red");
    if (ms < whole) return;
    text(390, y - 19, `${whole.toFixed(1)} ms`, "red bold right");
  });
  show();
}
