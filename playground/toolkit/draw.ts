// Printing and drawing. To draw is only to print a line that begins with @:
// look under "Raw output" after a run.
//
// The picture is 400 wide and 240 high. x grows to the right, y downwards.
// A style is a few words, such as "red hollow":
//   ink paper gray red blue green orange purple
//   hollow dashed faint bold center right

import { printLine } from "./printer";

/** Prints its arguments, with spaces between them. */
export function print(...values: unknown[]): void {
  const words = values.map((value) =>
    isData(value) ? JSON.stringify(value) : String(value),
  );
  for (const line of words.join(" ").split("\n")) printLine(line);
}

export function rect(
  x: number,
  y: number,
  width: number,
  height: number,
  style = "",
): void {
  command("rect", [x, y, width, height], style);
}

export function circle(x: number, y: number, radius: number, style = ""): void {
  command("circle", [x, y, radius], style);
}

export function line(
  x1: number,
  y1: number,
  x2: number,
  y2: number,
  style = "",
): void {
  command("line", [x1, y1, x2, y2], style);
}

/** Writes one line of words. They start at x, and y is their middle. */
export function text(x: number, y: number, words: unknown, style = ""): void {
  command(
    "text",
    [x, y],
    `${style} | ${words}`.trimStart().replaceAll("\n", " "),
  );
}

/** Ends a frame of the animation. The next one starts empty. */
export function show(): void {
  command("show", []);
}

/** Makes what this frame holds so far stay in every later frame. */
export function keep(): void {
  command("keep", []);
}

/** Sets how many frames are played each second. It starts at 60. */
export function fps(rate: number): void {
  command("fps", [rate]);
}

/** Gives the picture another width and height. */
export function size(width: number, height: number): void {
  command("size", [width, height]);
}

function command(name: string, numbers: unknown[], rest = ""): void {
  const short = numbers.map((n) =>
    typeof n === "number" ? Math.round(n * 100) / 100 : `${JSON.stringify(n)}`,
  );
  printLine([`@${name}`, ...short, rest].join(" ").trimEnd());
}

function isData(value: unknown): boolean {
  return Array.isArray(value) || value?.constructor === Object;
}
