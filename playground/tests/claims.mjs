// What the lessons claim beyond what their programs print as they stand (which is in course/prints/).
//
// `given`: source text that holds a figure which the prose quotes, by box or by path in the repository.
// `tries`: the experiments that the prose suggests, by controls or an edit, and lines that each must print.
// They are made in the prose's order, each on what the last one left.

const RULES = "games/tanks/src/rules";

export const CLAIMS = {
  "the-loop.html": {
    given: { hop: ["dt = 1 / 30"] },
    tries: [{ box: "hop", edit: [" && world.height === 0", ""], prints: ["56 frames, 3 jumps"] }],
  },
  "lost-presses.html": {
    tries: [
      { box: "taps", set: { rate: 30 }, prints: ["8 taps: polling saw 8, the latch saw 8"] },
      { box: "taps", set: { tapMs: 5, rate: 60 }, prints: ["8 taps: polling saw 4, the latch saw 8"] },
      { box: "taps", set: { rate: 5 }, prints: ["8 taps: polling saw 0, the latch saw 8"] },
    ],
  },
  "the-budget.html": {
    tries: [
      { box: "budget", set: { rate: 30 }, prints: ["budget: 33.33 ms", "0 of 60 frames are late"] },
      { box: "budget", set: { rate: 144 }, prints: ["budget: 6.94 ms", "43 of 60 frames are late"] },
    ],
  },
  "delta-time.html": {
    given: { race: ["machines = [30, 60, 144]"], tunnel: ["Clock.capped(1 / 30)"] },
    tries: [
      {
        box: "tunnel",
        set: { shotSpeed: 600 },
        prints: ["capped: tank 1.67 px, shot 20 px", "capped: the shot misses the wall"],
      },
    ],
  },
  "the-fixed-step.html": {
    given: { jump: ["gravity = 900, ledge = 56", "update(body, 1 / fps)", "Clock.fixed(60)"] },
    tries: [
      {
        box: "jump",
        set: { launch: 320 },
        prints: [" 15 fps: variable 68.00, fixed 59.58", "144 fps: variable 58.00, fixed 59.58"],
      },
      {
        box: "quake",
        edit: ["Math.round(next)", "next"],
        prints: ["125 fps (8 ms): 45.56", "333 fps (3 ms): 45.56"],
      },
    ],
  },
  "the-spiral-of-death.html": {
    given: { spiral: ["Clock.fixed(60)", "1 / 60", "now < 5", "clamp: 0.25"] },
    tries: [
      {
        box: "spiral",
        set: { costMs: 14 },
        prints: ["no limit", "clamped", "clamped and watched"].map(
          (name) => `${name}: 60.0 fps, 1 step a frame`,
        ),
      },
    ],
  },
  "interpolation.html": {
    given: { interpolation: ["clock.advance(1 / 60)"] },
    tries: [
      { box: "interpolation", set: { rate: 3 }, prints: ["it cuts corners by 10.7 px"] },
      {
        box: "interpolation",
        set: { rate: 60 },
        prints: ["the blend is 17 ms behind", "it cuts corners by 0.0 px"],
      },
    ],
  },
  "bending-time.html": {
    given: { [`${RULES}/edition.rs`]: ["Highlight::EnemyDestroyed) => step.hit_stop(0.035)"] },
    tries: [
      { box: "pace", set: { slow: 0.05, hitStopMs: 500 }, prints: ["hit on step 120, at x = 300.0"] },
      { box: "pace", set: { hitStopMs: 35 }, prints: ["hit on step 120, at x = 300.0"] },
    ],
  },
  "tearing-and-vsync.html": {
    tries: [
      {
        box: "tearing",
        set: { drawMs: 17 },
        prints: ["two buffers: 59 fps, 24 of 24 broken", "with vsync: 30 fps, 0 of 24 broken"],
      },
    ],
  },
  "input-latency.html": {
    given: { latency: ["workMs + 1.5"] },
    tries: [
      { box: "latency", set: { hz: 144 }, prints: ["wait, then read: 15.6 ms on average"] },
      { box: "latency", set: { rate: 144 }, prints: ["wait, then read: 10.4 ms on average"] },
      { box: "ahead", set: { rate: 30 }, prints: ["blended: the picture moves 3 frames later"] },
    ],
  },
  "rollback.html": {
    given: { rollback: ["U: -6, D: 6", "1000 / 60"] },
    tries: [
      {
        box: "rollback",
        set: { delay: 6 },
        prints: ["your keys act after 100 ms; lockstep needs 100 ms", "0 rollbacks, 0 steps run again"],
      },
      {
        box: "rollback",
        set: { trip: 12 },
        prints: ["the longest move in one frame: 66 px", "it ends at -24 for you and -24 for them"],
      },
    ],
  },
  "staying-in-budget.html": {
    tries: [
      { box: "flow", set: { units: 50 }, prints: ["one search explored 294 cells"] },
      { box: "crowd", set: { count: 600 }, prints: ["every pair: 179700 tests, 348 touching"] },
      { box: "crowd", set: { count: 300, side: 4 }, prints: ["spatial hash: 73 tests, 72 touching"] },
    ],
  },
  "the-whole-loop.html": {
    given: {
      tank: ["x += 50 * dt", "speed: 30", "speed: 58", "hitStop(0.035)", "repeating(2.6)"],
      [`${RULES}/pieces.rs`]: ["SPEED: f32 = 50.0", "RESPAWN_SECONDS: f32 = 1.2"],
      [`${RULES}/malware.rs`]: ["Worm => (30.0,", "Trojan => (58.0,"],
      [`${RULES}/item.rs`]: ["BREAKPOINT_SECONDS: f32 = 8.0", "FIREWALL_SECONDS: f32 = 15.0"],
      "games/tanks/stages/reboot/1-cold-boot.txt": ["interval: 2.6"],
    },
    tries: [
      {
        box: "tank",
        edit: ["item, wall]", "wall, item]"],
        prints: ["wall: nothing new", "item: Firewall taken"],
      },
      {
        box: "tank",
        set: { follow: 157 },
        prints: ["wall: turns to silicon", "enemies: trojan moves 0.97 px"],
      },
      {
        box: "timers",
        set: { rate: 60 },
        prints: [
          "1.2 s is 72 steps; counting to 72 takes 1.2 s",
          "8 s is 480 steps; counting to 480 takes 8.0 s",
        ],
      },
    ],
  },
};
