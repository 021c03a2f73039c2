// Finds the constants that a program marks as controls. The program's text is the only state:
// working a control rewrites its constant, so saving, undo and Reset need to know nothing of controls.

import { javascriptLanguage } from "@codemirror/lang-javascript";
import { type Literal, parseExpressionAt } from "acorn";
import { Grid } from "../toolkit/grid";
import { Problem } from "./problem";

type Setting =
  | { kind: "slider"; value: number; min: number; max: number; step: number }
  | { kind: "seed"; value: number }
  | { kind: "text"; value: string }
  | { kind: "grid"; value: Grid };

/** `from` and `to` enclose the constant's value in the source. */
export type Control = Setting & { name: string; label: string; from: number; to: number };

const NUMBER = String.raw`-?\d*\.?\d+`;
const VALUE = String.raw`${NUMBER}|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\x60[^\x60]*\x60`;
const MARK = String.raw`(?<mark>//\s?@(?<kind>slider|seed|text|grid)\b(?<rest>.*))`;
const MARKED = new RegExp(
  String.raw`(?:^(?:const|let) +(?<name>\w+) *=\s*(?<value>${VALUE})[ ;]*)?${MARK}`,
  "dgm",
);
const RANGE = new RegExp(String.raw`^(${NUMBER})\.\.(${NUMBER})(?: by (${NUMBER}))?(?: +(.*))?$`);

const EXAMPLES = {
  slider: "const speed = 50; // @slider 0..100 by 5 Speed",
  seed: "const seed = 7; // @seed",
  text: 'const keys = "..^.."; // @text Keys',
  grid: "const map = `S.#.G`; // @grid",
};

/** The well-formed controls, and what is wrong with the first that is not. */
export function findControls(source: string): { controls: Control[]; problem?: Problem } {
  const controls: Control[] = [];
  let problem: Problem | undefined;
  // The editor's parser, since it reads on past a half-typed line.
  const tree = javascriptLanguage.parser.parse(source);
  for (const match of source.matchAll(MARKED)) {
    const [markAt = 0] = match.indices?.groups?.mark ?? [];
    const around = tree.resolveInner(markAt, 1);
    // A mark inside a string or another comment is only text.
    if (around.name !== "LineComment" || around.from !== markAt) continue;
    const { name = "", value = "", kind, rest = "" } = match.groups ?? {};
    const [from = 0, to = 0] = match.indices?.groups?.value ?? [];
    try {
      const { label, ...setting } = read(kind as Setting["kind"], value, rest.trim());
      controls.push({ ...setting, name, label: label || name, from, to });
    } catch (error) {
      problem ??= new Problem((error as Error).message, source.slice(0, match.index).split("\n").length);
    }
  }
  return { controls, problem };
}

function read(kind: Setting["kind"], literal: string, label: string): Setting & { label?: string } {
  const value = parseFloat(literal);
  const range = RANGE.exec(label);
  if (kind === "slider" && range && !isNaN(value)) {
    const [min, max, step] = [Number(range[1]), Number(range[2]), Number(range[3] ?? 1)];
    if (min < max && step > 0) return { kind, value, min, max, step, label: range[4] };
  }
  if (kind === "seed" && !isNaN(value)) return { kind, value, label: label || "Seed" };
  if (kind === "text" && /^["']/.test(literal)) {
    return {
      kind,
      value: String((parseExpressionAt(literal, 0, { ecmaVersion: "latest" }) as Literal).value),
      label,
    };
  }
  if (kind === "grid" && literal.startsWith("`"))
    return { kind, value: new Grid(literal.slice(1, -1)), label };
  throw new Problem(`A ${kind} control is written like this: ${EXAMPLES[kind]}`);
}

/** A control's new value, as it is written in the program. */
export function literal(value: Control["value"]): string {
  return value instanceof Grid ? `\`\n${value}\n\`` : JSON.stringify(value);
}
