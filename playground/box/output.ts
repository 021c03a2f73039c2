// The drawing protocol: turns printed lines into frames of shapes, and keeps the other lines as text.
// The worker reads each line as it is printed, so that a bad one is blamed on the code that printed it.

import { count, LIMITS } from "./limits";
import { Problem } from "./problem";

export const COLORS = ["ink", "paper", "gray", "red", "blue", "green", "orange", "purple"] as const;
const STYLES = ["hollow", "dashed", "faint", "bold", "center", "right"] as const;

export type Color = (typeof COLORS)[number];
export type Style = { color: Color } & Partial<Record<(typeof STYLES)[number], true>>;

/** Each command, and the names of the numbers that follow it. */
const COMMANDS = {
  size: ["width", "height"],
  fps: ["rate"],
  keep: [],
  show: [],
  rect: ["x", "y", "width", "height"],
  circle: ["x", "y", "radius"],
  line: ["x1", "y1", "x2", "y2"],
  text: ["x", "y"],
} as const;

type Command = keyof typeof COMMANDS;

export interface Shape {
  kind: "rect" | "circle" | "line" | "text";
  numbers: number[];
  style: Style;
  words: string;
}

/** A frame is the first `kept` lasting shapes with its own drawn over them. */
interface Frame {
  kept: number;
  shapes: Shape[];
}

/** Everything that one run printed. */
export class Output {
  width = 400;
  height = 240;
  fps = 60;
  readonly raw: string[] = [];
  readonly text: string[] = [];
  readonly #kept: Shape[] = [];
  readonly #shown: Frame[] = [];
  #drawing: Shape[] = [];
  #characters = 0;

  /** Takes in one line. Throws a `Problem` if it is a bad command or one line too many. */
  read(line: string): void {
    this.#characters += line.length;
    if (this.raw.length >= LIMITS.lines) throw flood(`printed more than ${count(LIMITS.lines)} lines`);
    if (this.#characters > LIMITS.characters) {
      throw flood(`printed more than ${count(LIMITS.characters)} characters`);
    }
    const command = /^@(\w+)(?:\s|$)/.exec(line)?.[1];
    if (command && Object.hasOwn(COMMANDS, command)) {
      this.#obey(command as Command, line.slice(command.length + 1));
    } else {
      this.text.push(line);
    }
    this.raw.push(line);
  }

  /** The largest share of any limit that has been used. */
  get fullness(): number {
    const shapes = this.#kept.length + this.#drawing.length;
    return Math.max(
      this.raw.length / LIMITS.lines,
      this.#characters / LIMITS.characters,
      shapes / LIMITS.shapesPerFrame,
    );
  }

  /** Whatever is drawn after the last `@show` counts as one more frame. */
  get frames(): number {
    const unshown = this.#drawing.length > 0 || this.#kept.length > (this.#shown.at(-1)?.kept ?? 0);
    return this.#shown.length + Number(unshown);
  }

  /** The shapes of one frame, from the back to the front. */
  shapes(frame: number): Shape[] {
    const { kept, shapes } = this.#shown[frame] ?? { kept: this.#kept.length, shapes: this.#drawing };
    return this.#kept.slice(0, kept).concat(shapes);
  }

  #obey(command: Command, rest: string): void {
    const bar = command === "text" ? rest.indexOf("|") : -1;
    const tokens = (bar < 0 ? rest : rest.slice(0, bar)).match(/\S+/g) ?? [];
    const numbers = COMMANDS[command].map((name, at) => readNumber(command, name, tokens[at]));
    const [first = 0, second = 0, third = 0] = numbers;
    switch (command) {
      case "size":
        this.width = within(first, 1, 4000, "size: width");
        this.height = within(second, first / 10, first * 2, "size: height");
        return;
      case "fps":
        this.fps = within(first, 0.1, 1000, "fps: rate");
        return;
      case "keep":
        this.#kept.push(...this.#drawing);
        this.#drawing = [];
        return;
      case "show":
        this.#shown.push({ kept: this.#kept.length, shapes: this.#drawing });
        this.#drawing = [];
        return;
    }
    if (command === "circle" && third < 0)
      throw new Problem(`circle: radius is ${third}; it cannot be negative.`);
    if (this.#kept.length + this.#drawing.length >= LIMITS.shapesPerFrame) {
      throw flood(`drew more than ${count(LIMITS.shapesPerFrame)} shapes in one frame`);
    }
    const style = readStyle(command, tokens.slice(numbers.length));
    this.#drawing.push({ kind: command, numbers, style, words: bar < 0 ? "" : rest.slice(bar + 2) });
  }
}

/** A limit that was passed. The fault lies with a loop, not with the line that happened to print last. */
export class Flood extends Problem {}

function flood(what: string): Problem {
  return new Flood(`Stopped: the program ${what}. Is there a loop that never ends?`);
}

function readNumber(command: Command, name: string, token = "missing"): number {
  const value = Number(token);
  if (Number.isFinite(value)) return value;
  throw new Problem(`${command}: ${name} is ${token}, but it must be a finite number.`);
}

function within(value: number, least: number, most: number, what: string): number {
  if (value >= least && value <= most) return value;
  throw new Problem(`${what} is ${value}, but it must be from ${least} to ${most}.`);
}

function readStyle(command: Command, words: string[]): Style {
  const style: Style = { color: "ink" };
  for (const word of words) {
    if (isOneOf(COLORS, word)) style.color = word;
    else if (isOneOf(STYLES, word)) style[word] = true;
    else
      throw new Problem(
        `${command}: "${word}" is no style. Choose from ${[...COLORS, ...STYLES].join(", ")}.`,
      );
  }
  return style;
}

function isOneOf<Word extends string>(words: readonly Word[], word: string): word is Word {
  return (words as readonly string[]).includes(word);
}
