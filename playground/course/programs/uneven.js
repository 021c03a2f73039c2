import { FrameStats, circle, keep, line, print, show, text } from "toolkit";

const swing = 50; // @slider 0..90 by 10 Swing, %

const mean = 1000 / 60; // milliseconds
const short = mean * (1 - swing / 100);
const long = mean * (1 + swing / 100);
const games = [
  { frames: [mean, mean], y: 70, color: "blue" },
  { frames: [short, long], y: 180, color: "red" },
];
const x = (ms) => 20 + ms * 1.2;

for (const game of games) {
  const stats = new FrameStats();
  game.times = [0]; // the moments at which it has a new picture
  for (let n = 0; n < 18; n++) {
    const ms = game.frames[n % 2];
    stats.record(ms / 1000);
    game.times.push(game.times[n] + ms);
  }
  const [a, b] = game.frames.map((ms) => ms.toFixed(2));
  const pace = stats.uneven ? "uneven" : "even";
  const verdict = `${stats.averageFps.toFixed(0)} fps, ${pace}`;
  print(`${a} and ${b} ms: ${verdict}`);

  text(20, game.y - 40, verdict, "bold");
  for (const ms of game.times) {
    line(x(ms), game.y + 18, x(ms), game.y + 32, `${game.color} bold`);
  }
}
keep();

// Slowed down, so that the eye can follow each frame.
for (let now = 0; now <= 301; now += 1) {
  for (const { times, y, color } of games) {
    circle(x(times.findLast((ms) => ms <= now)), y, 12, color);
  }
  show();
}
