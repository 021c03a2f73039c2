import { Clock, circle, fps, keep, print, rect, show, text } from "toolkit";

const stallMs = 100; // @slider 20..200 by 10 Stall, ms
const shotSpeed = 240; // @slider 120..600 by 20 Shot, px/s

const wall = { from: 70, to: 80 };
const inWall = (x) => x >= wall.from && x <= wall.to;

function shoot(name, clock, top, color) {
  let x = 2, stalled = false;
  while (x <= 180 && !inWall(x)) {
    // One frame is slow, just before the shot reaches the wall.
    const stall = !stalled && x > wall.from - 10;
    stalled ||= stall;

    clock.advance(stall ? stallMs / 1000 : 1 / 60);
    for (const { dt } of clock.steps()) {
      const tank = 50 * dt, shot = shotSpeed * dt;
      x += shot;
      if (stall) {
        print(`${name}: tank ${tank.toFixed(2)} px,`,
          `shot ${shot.toFixed(0)} px`);
        rect((x - shot) * 2, top + 69, shot * 2, 2, color);
        text((x - shot) * 2, top + 88, "the stall", `${color} center`);
      }
    }
    circle(x * 2, top + 70, inWall(x) ? 7 : 3.5, color);
    keep();
    show();
  }
  print(`${name}: the shot ${inWall(x) ? "hits" : "misses"} the wall`);
}

fps(15);
for (const [name, top] of [["no cap", 0], ["capped", 115]]) {
  text(10, top + 30, name, "bold");
  rect(wall.from * 2, top + 20, (wall.to - wall.from) * 2, 90, "gray faint");
  text(wall.to * 2 + 6, top + 30, "wall", "gray");
}
// There is always a cap. This first one is too long to matter.
shoot("no cap", Clock.capped(1), 0, "red");
shoot("capped", Clock.capped(1 / 30), 115, "blue");
