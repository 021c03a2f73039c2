import {
  Clock, Latch, circle, fps, keep, line, print, rect, show, text,
} from "toolkit";

const rate = 10; // @slider 5..60 Steps a second
const tapMs = 40; // @slider 5..120 by 5 Tap length, ms

const taps = [130, 380, 615, 870, 1120, 1345, 1590, 1830]; // ms
const clock = Clock.fixed(rate);
const latch = new Latch();
// A press and a release take a step each, so a slow game needs longer.
const end = Math.max(2000, 17000 / rate), zoom = 380 / end;
let down = false, wasDown = false, polled = 0, latched = 0;

fps(50);
text(10, 22, "The finger: each dot marks one tap", "bold");
text(10, 100, "Polling: is the key down right now?", "red bold");
text(10, 172, "The latch: did it go down since last time?", "blue bold");

for (let ms = 1; ms <= end; ms++) {
  if (taps.includes(ms)) {
    down = true;
    latch.down();
    rect(10 + ms * zoom, 38, tapMs * zoom, 42);
    circle(10 + (ms + tapMs / 2) * zoom, 80, 3);
  }
  if (taps.includes(ms - tapMs)) {
    down = false;
    latch.up();
  }

  clock.advance(0.001);
  for (const step of clock.steps()) {
    const x = 10 + step.number * step.dt * 1000 * zoom;
    for (const [y, h] of [[34, 38], [112, 30], [184, 30]]) {
      line(x, y, x, y + h, rate > 20 ? "gray faint" : "gray");
    }
    if (down && !wasDown) {
      polled += 1;
      circle(x, 127, 7, "red");
    }
    wasDown = down;
    if (latch.take(clock).pressed) {
      latched += 1;
      circle(x, 199, 7, "blue");
    }
  }
  keep();
  if (ms % 10 === 0) show();
}
print(`${taps.length} taps: polling saw ${polled}, the latch saw ${latched}`);
