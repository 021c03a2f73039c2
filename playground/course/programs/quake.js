import { line, print, rect, text } from "toolkit";

const gravity = 800; // @slider 700..900 by 10 Gravity

function peak(ms) {
  const dt = ms / 1000;
  let height = 0, rise = 270, highest = 0;
  while (rise > 0) {
    const next = rise - gravity * dt;
    height += ((rise + next) / 2) * dt;
    rise = Math.round(next); // the culprit
    highest = Math.max(highest, height);
  }
  return highest;
}

const exact = (270 * 270) / (2 * gravity);
const y = (height) => 205 - height * 2.7;
line(10, y(exact), 390, y(exact), "gray dashed");
text(390, 16, "Jump height. Dashed: with no rounding", "gray right");
text(200, 231, "frames a second", "gray center");

for (let ms = 12; ms >= 3; ms--) {
  const fps = Math.floor(1000 / ms), height = peak(ms);
  const x = 29 + (12 - ms) * 38;
  rect(x - 15, y(height), 30, height * 2.7, ms === 8 ? "orange" : "blue");
  text(x, y(height) + 11, height.toFixed(0), "paper bold center");
  text(x, 215, fps, "center");
  if ([10, 8, 7, 3].includes(ms)) {
    print(`${fps} fps (${ms} ms): ${height.toFixed(2)}`);
  }
}
