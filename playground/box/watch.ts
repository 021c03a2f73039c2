// Finds the line that a run is stuck on. A busy worker cannot be asked, so the program says where it is as it
// goes: `compile` puts a call to a `Watch` in each of its loops and functions.

import { LIMITS } from "./limits";

/** Loops that end before this much of the time, or of a limit, is used up are not suspected. */
const GRACE = 0.8;
/** Reading the time is slow, so a line that has been passed often reads it only now and then. */
const OFTEN = 1024;
const NOW_AND_THEN = 128;

export class Watch {
  /** The line of the latest `throw`, since a value that is no `Error` has no stack. */
  thrownAt?: number;
  /** The line to blame if the run is stopped now. */
  suspectLine?: number;
  readonly #passes: Uint32Array;
  readonly #suspect: (line: number) => void;
  readonly #lateAt = performance.now() + LIMITS.seconds * GRACE * 1000;
  #loops = 0;
  #oldest?: number;
  #isNearLimit = false;

  constructor(lines: number, suspect: (line: number) => void) {
    this.#passes = new Uint32Array(lines + 1);
    this.#suspect = suspect;
  }

  /** Takes note of how full the output is. It empties again when a frame is shown. */
  setFullness(share: number): void {
    if (this.#isNearLimit && share < GRACE) this.#oldest = this.suspectLine = undefined;
    this.#isNearLimit = share >= GRACE;
  }

  /** Numbers each loop as it begins. */
  begin(): number {
    return ++this.#loops;
  }

  /**
   * Notes a turn of a loop, or a call. The suspect is the oldest loop that still turns: those around it are
   * waiting for it, and those inside it keep ending. With no such loop, it is a function that is still called.
   */
  pass(line: number, loop = Infinity): void {
    const passes = (this.#passes[line] = (this.#passes[line] ?? 0) + 1);
    if (passes > OFTEN && passes % NOW_AND_THEN !== 0) return;
    if (this.#oldest !== undefined && loop >= this.#oldest) return;
    if (!this.#isNearLimit && performance.now() < this.#lateAt) return;
    this.#oldest = loop;
    this.suspectLine = line;
    this.#suspect(line);
  }
}
