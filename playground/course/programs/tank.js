import {
  Clock, Latch, Timer, circle, print, rect, show, text,
} from "toolkit";

const follow = 156; // @slider 100..220 Follow step

const world = {
  player: { x: 10, y: 160 },
  enemies: [{ name: "worm", x: 32, y: 40, speed: 30 }],
  shots: [],
  spawner: Timer.repeating(2.6),
  item: { x: 156, y: 160 },
  firewall: null,
  wall: "brick",
};

const updates = [player, enemies, shots, spawner, item, wall];
const clock = Clock.fixed(60), latch = new Latch(), notes = {};

for (let frame = 1; frame <= 240; frame++) {
  if (frame === 120) { // 1. input: one quick tap on Fire
    latch.down();
    latch.up();
  }
  clock.advance(1 / 60);
  for (const step of clock.steps()) { // 2. update
    const fire = latch.take(clock);
    for (const update of updates) {
      const note = update(step, fire) || "nothing new";
      if (step.number === follow) lookCloser(update.name, note);
    }
  }
  draw(); // 3. draw
}

// The six updates. Each says what it did.

function player({ dt }, fire) {
  world.player.x += 50 * dt;
  if (fire.pressed) world.shots.push({ ...world.player });
  return fire.pressed ? "fires" : `moves ${(50 * dt).toFixed(2)} px`;
}

function enemies({ dt }) {
  for (const enemy of world.enemies) enemy.x += enemy.speed * dt;
  const [first] = world.enemies;
  return first && `${first.name} moves ${(first.speed * dt).toFixed(2)} px`;
}

function shots({ dt }) {
  for (const shot of world.shots) shot.y -= 180 * dt;
  const isHit = (enemy) => world.shots.some((shot) => near(shot, enemy, 10));
  const hit = world.enemies.find(isHit);
  if (!hit) return;
  world.enemies = world.enemies.filter((enemy) => enemy !== hit);
  world.shots = [];
  clock.hitStop(0.035);
  return `${hit.name} destroyed`;
}

function spawner({ duration }) {
  if (!world.spawner.advance(duration)) return;
  world.enemies.push({ name: "trojan", x: 24, y: 40, speed: 58 });
  return "trojan enters";
}

function item() {
  if (!world.item || !near(world.item, world.player, 16.5)) return;
  world.item = null;
  world.firewall = Timer.once(15);
  return "Firewall taken";
}

function wall({ duration }) {
  if (world.firewall?.advance(duration)) world.firewall = null;
  const before = world.wall;
  world.wall = world.firewall ? "silicon" : "brick";
  return world.wall !== before && `turns to ${world.wall}`;
}

function near(a, b, px) {
  return Math.abs(a.x - b.x) < px && Math.abs(a.y - b.y) < px;
}

// A real game never draws in the middle of a step. This is our microscope.
function lookCloser(name, note) {
  print(`${name}: ${note}`);
  notes[name] = note;
  for (let held = 0; held < 55; held++) draw(name);
}

function draw(active) {
  const tank = ({ x, y }, name, color) => {
    rect(x - 9, y - 9, 18, 18, color);
    text(x, y + (y < 100 ? -19 : 19), name, `${color} center`);
  };
  rect(0, 0, 250, 240, "gray faint");
  rect(97, 206, 56, 34, world.wall === "brick" ? "orange" : "gray");
  rect(107, 216, 36, 24, "green");
  text(125, 229, "core", "paper center");
  text(159, 229, world.wall);
  if (world.item) {
    circle(world.item.x, world.item.y, 7, "purple hollow bold");
    text(world.item.x + 12, world.item.y, "Firewall", "purple");
  }
  tank(world.player, "you", "blue");
  rect(world.player.x - 2, world.player.y - 15, 4, 8, "blue");
  for (const enemy of world.enemies) tank(enemy, enemy.name, "red");
  for (const shot of world.shots) circle(shot.x, shot.y, 3);

  text(260, 14, `Step ${follow}`, "bold");
  updates.forEach(({ name }, n) => {
    const y = 40 + n * 35;
    if (name === active) rect(250, y - 11, 150, 35, "blue faint");
    text(260, y, `${n + 1}. ${name}`, notes[name] ? "bold" : "gray");
    text(260, y + 14, notes[name] ?? "");
  });
  show();
}
