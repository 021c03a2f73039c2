// The real tickwright crate, compiled to WebAssembly: each `rust(...)` calls
// the function of that name in lib.rs, below. All times are in seconds.

import wasm from "bundled:wasm";

/** One step. Move things by `dt`; advance timers by `duration`. */
export interface Step {
  number: number;
  dt: number;
  duration: number;
}

/** Turns the time that frames take into steps. */
export class Clock {
  private constructor(readonly address: number) {}

  /** Every step lasts exactly 1/rate. */
  static fixed(rate: number): Clock {
    return new Clock(rust("clock_fixed", whole(rate)));
  }

  /** One step a frame, as long as the frame but no longer than `cap`. */
  static capped(cap: number): Clock {
    return new Clock(rust("clock_capped", cap));
  }

  /** Begins a frame, `elapsed` after the last one. */
  advance(elapsed: number): void {
    rust("clock_advance", this.address, elapsed);
  }

  /** The steps that are due in this frame, for a `for ... of` loop. */
  *steps(): Generator<Step> {
    while (rust("clock_next_step", this.address)) yield delivered;
  }

  /** How far the picture is from the previous step (0) to the latest (1). */
  get alpha(): number {
    return rust("clock_alpha", this.address);
  }

  /** All the time that the clock has given up on. */
  get dropped(): number {
    return rust("clock_dropped", this.address);
  }

  setPaused(paused: boolean): void {
    rust("clock_set_paused", this.address, paused ? 1 : 0);
  }

  /** 1 is normal speed and 0.5 is half. */
  setSpeed(speed: number): void {
    rust("clock_set_speed", this.address, speed);
  }

  /** The most time that one frame may count. It starts at 0.25. */
  setClamp(seconds: number): void {
    rust("clock_set_clamp", this.address, seconds);
  }

  /** Holds the latest step still for this much real time. */
  hitStop(seconds: number): void {
    rust("clock_hit_stop", this.address, seconds);
  }

  /** Says what this frame's steps cost, so that a lasting overload is eased. */
  reportUpdateTime(seconds: number): void {
    rust("clock_report", this.address, seconds);
  }
}

/** Queues one button's presses, so that each reaches exactly one step. */
export class Latch {
  readonly #address = rust("latch_new");
  #held = false;

  down(): void {
    rust("latch_set", this.#address, 1);
  }

  up(): void {
    rust("latch_set", this.#address, 0);
  }

  /** The button as the clock's latest step sees it. Call it once a step. */
  take(clock: Clock): { held: boolean; pressed: boolean; released: boolean } {
    const before = this.#held;
    const held = (this.#held =
      rust("latch_take", this.#address, clock.address) === 1);
    return { held, pressed: held && !before, released: before && !held };
  }
}

/** Counts seconds of game time, and ends on the exact step. */
export class Timer {
  private constructor(private readonly address: number) {}

  static once(seconds: number): Timer {
    return new Timer(rust("timer_once", seconds));
  }

  static repeating(seconds: number): Timer {
    return new Timer(rust("timer_repeating", seconds));
  }

  /** Lets a step's `duration` pass, and returns how often the timer fired. */
  advance(duration: number): number {
    return rust("timer_advance", this.address, duration);
  }

  /** From 0 at the start to 1 at the end. */
  get progress(): number {
    return rust("timer_progress", this.address);
  }

  get finished(): boolean {
    return rust("timer_finished", this.address) === 1;
  }
}

/** Judges the pacing of the latest 1,000 frames. */
export class FrameStats {
  readonly #address = rust("stats_new", 1000);

  record(elapsed: number): void {
    rust("stats_record", this.#address, elapsed);
  }

  get averageFps(): number {
    return rust("stats_fps", this.#address);
  }

  get uneven(): boolean {
    return rust("stats_uneven", this.#address) === 1;
  }
}

/** Random numbers that follow from the seed alone, on every machine. */
export class Rng {
  readonly #address: number;

  constructor(seed: number) {
    this.#address = rust("rng_new", whole(seed));
  }

  /** A whole number from 0 up to, but not including, `bound`. */
  below(bound: number): number {
    return rust("rng_below", this.#address, whole(bound));
  }

  /** A number from 0 up to, but not including, 1. */
  unit(): number {
    return rust("rng_unit", this.#address);
  }
}

// Unlike Math.sin and its kin, these give the same bits on every machine.
export const sin = (angle: number): number => rust("math_sin", angle);
export const cos = (angle: number): number => rust("math_cos", angle);
export const atan2 = (y: number, x: number): number => rust("math_atan2", y, x);

// The plumbing.

let delivered: Step;

const { exports } = new WebAssembly.Instance(new WebAssembly.Module(wasm), {
  toolkit: {
    deliver(number: number, dt: number, duration: number): void {
      delivered = { number, dt, duration };
    },
    refuse(start: number, length: number): never {
      const { buffer } = exports.memory as WebAssembly.Memory;
      throw new RangeError(
        new TextDecoder().decode(new Uint8Array(buffer, start, length)),
      );
    },
  },
});

function rust(name: string, ...numbers: number[]): number {
  for (const number of numbers) {
    if (!Number.isFinite(number))
      throw new TypeError(`expected a finite number, not ${number}`);
  }
  return (exports[name] as (...numbers: number[]) => number)(...numbers);
}

function whole(number: number): number {
  if (number >>> 0 === number) return number;
  throw new RangeError(
    `expected a whole number from 0 to ${2 ** 32 - 1}, not ${number}`,
  );
}
