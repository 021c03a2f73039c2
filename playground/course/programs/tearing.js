import { fps, keep, print, rect, show, text } from "toolkit";

const drawMs = 11; // @slider 4..30 Drawing, ms

// The display reads its rows from top to bottom, once each refresh.
// All times are in microseconds.
const ROWS = 20, REFRESH = 16667, REFRESHES = 24;
const cost = drawMs * 1000;
const wait = Math.ceil(cost / REFRESH) * REFRESH;

// What a row holds when it is read: the time of its picture, or null.
const screens = {
  "one buffer"(now, row) {
    const drawn = (now % cost) / cost > row / ROWS / 2;
    return drawn ? now - (now % cost) : null;
  },
  "two buffers": (now) => now - (now % cost) - cost,
  "with vsync": (now) => now - (now % wait) - wait,
};
const names = Object.keys(screens);
const broken = [0, 0, 0];

fps(4);
names.forEach((name, n) => {
  text(70 + n * 130, 18, name, "bold center");
  rect(9 + n * 130, 35, 122, 162, "gray hollow");
});
keep();

for (let refresh = 4; refresh < 4 + REFRESHES; refresh++) {
  names.forEach((name, n) => {
    const seen = new Set();
    for (let row = 0; row < ROWS; row++) {
      const now = refresh * REFRESH + Math.floor((row * REFRESH) / ROWS);
      const time = screens[name](now, row);
      seen.add(time);
      if (time === null) continue;
      const x = Math.abs(((time / 1000) % 180) - 90); // a sliding bar
      rect(10 + n * 130, 36 + row * 8, 120, 8, "blue faint");
      rect(10 + n * 130 + x, 36 + row * 8, 30, 9, "blue");
    }
    const fault = seen.has(null) ? "half drawn" : seen.size > 1 ? "torn" : "";
    if (fault) broken[n] += 1;
    text(70 + n * 130, 216, fault || "whole", `center ${fault && "red"}`);
  });
  show();
}
names.forEach((name, n) => {
  const rate = (1e6 / (n === 2 ? wait : cost)).toFixed(0);
  print(`${name}: ${rate} fps, ${broken[n]} of ${REFRESHES} broken`);
});
