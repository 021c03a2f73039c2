import { keep, line, print, rect, show, text } from "toolkit";

const speed = 50; // @slider 10..50 Speed, px/s

const perFrame = speed / 60; // tuned on a 60 fps machine
const rules = [
  { name: "per frame", color: "red", move: () => perFrame },
  { name: "times dt", color: "blue", move: (dt) => speed * dt },
];
const machines = [30, 60, 144];

// Where a tank is, some seconds in, on a machine with this frame rate.
function drive(rule, fps, seconds) {
  let x = 0;
  for (let frame = 1; frame <= fps * seconds; frame++) {
    x += rule.move(1 / fps);
  }
  return x;
}

print(`one frame at 60 fps: ${perFrame.toFixed(2)} px`);
rules.forEach((rule, n) => {
  const ends = machines.map((fps) => drive(rule, fps, 2).toFixed(0));
  print(`${rule.name}, after 2 s: ${ends.join(", ")} px`);
  text(10, 18 + n * 118, `Moving ${rule.name}`, `${rule.color} bold`);
  machines.forEach((fps, lane) => {
    const y = 44 + n * 118 + lane * 27;
    text(60, y, `${fps} fps`, "gray right");
    line(70, y + 9, 390, y + 9, "gray faint");
  });
});
keep();

for (let frame = 0; frame <= 120; frame++) {
  rules.forEach((rule, n) => machines.forEach((fps, lane) => {
    const x = 70 + 1.2 * drive(rule, fps, frame / 60);
    const y = 44 + n * 118 + lane * 27;
    rect(x, y - 8, 20, 16, rule.color);
    rect(x + 20, y - 2, 8, 4, rule.color);
  }));
  show();
}
