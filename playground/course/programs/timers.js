import { Clock, Timer, line, print, rect, text } from "toolkit";

const rate = 35; // @slider 30..144 Steps a second

const waits = { "Respawn": 1.2, "Next enemy": 2.6, "Breakpoint": 8 };

function stepsUntil(timer) {
  const clock = Clock.fixed(rate);
  while (true) {
    clock.advance(0.01);
    for (const step of clock.steps()) {
      if (timer.advance(step.duration)) return step.number;
    }
  }
}

Object.entries(waits).forEach(([name, seconds], n) => {
  const steps = stepsUntil(Timer.once(seconds));
  const counted = Math.round(seconds * 60); // right only at 60 Hz
  const wrong = counted / rate;
  print(`${seconds} s is ${steps} steps;`,
    `counting to ${counted} takes ${wrong.toFixed(1)} s`);

  const y = 20 + n * 76;
  text(10, y, `${name}: should last ${seconds} s`, "bold");
  bar(y + 21, "timer", steps / rate, "blue");
  bar(y + 41, "counter", wrong, "red");
  line(66 + seconds * 18, y + 10, 66 + seconds * 18, y + 52);
});

function bar(y, name, seconds, color) {
  text(60, y, name, "gray right");
  rect(66, y - 7, seconds * 18, 14, color);
  text(71 + seconds * 18, y, `${seconds.toFixed(1)} s`);
}
