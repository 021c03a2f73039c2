// Lets the reader edit a program's grid on the picture itself, by pointer or keyboard.
// The grid lies over the picture from its top left corner, in square cells that fill its width.

import { Grid } from "../toolkit/grid";
import { element } from "./element";
import type { Shape, Style } from "./output";

/** What a stroke leaves in each cell that it crosses. */
type Mark = "S" | "G" | "#" | ".";
type Point = [column: number, row: number];

/** A finger that strays less than this many pixels is tapping. */
const SLOP = 10;
const HELP = "Click or drag to add and remove walls. Drag S and G. Keys: arrows, Space, S, G.";
const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const NAMES: Record<Mark, string> = { S: "start", G: "goal", "#": "wall", ".": "open" };

export class GridEditor {
  readonly surface = element("div", {
    class: "grid",
    tabindex: "0",
    role: "application",
    "aria-label": `Grid. ${HELP}`,
  });
  readonly #spoken = element("span", { class: "unseen", "aria-live": "polite" });
  readonly help = element("p", { class: "help" }, HELP, this.#spoken);
  readonly #change: (grid: Grid) => void;
  readonly #repaint: () => void;
  #grid?: Grid;
  #cursor: Point = [0, 0];
  #stroke?: Mark;
  /** Where a finger came down, while it may yet turn out to be scrolling the page. */
  #undecided?: PointerEvent;

  constructor(change: (grid: Grid) => void, repaint: () => void) {
    this.#change = change;
    this.#repaint = repaint;
    this.surface.addEventListener("pointerdown", (event) => this.#press(event));
    this.surface.addEventListener("pointermove", (event) => this.#drag(event));
    this.surface.addEventListener("pointerup", (event) => this.#lift(event));
    this.surface.addEventListener("lostpointercapture", () => (this.#stroke = this.#undecided = undefined));
    this.surface.addEventListener("touchmove", (event) => this.#stroke && event.preventDefault(), {
      passive: false,
    });
    this.surface.addEventListener("keydown", (event) => this.#type(event));
    this.surface.addEventListener("focus", repaint);
    this.surface.addEventListener("blur", repaint);
  }

  show(grid?: Grid): void {
    this.#grid = grid;
    this.surface.hidden = this.help.hidden = !grid;
    if (!grid) return;
    this.surface.style.aspectRatio = `${grid.columns} / ${grid.rows}`;
    this.#moveTo(this.#cursor);
  }

  /** The lines, walls, markers and keyboard cursor, for a picture that is `width` units wide. */
  shapes(width: number): Shape[] {
    const grid = this.#grid;
    if (!grid) return [];
    const side = width / grid.columns;
    const shapes: Shape[] = [];
    const add = (kind: Shape["kind"], cells: number[], style: Style, words = ""): void => {
      shapes.push({ kind, numbers: cells.map((n) => n * side), style, words });
    };
    for (let x = 1; x < grid.columns; x++) add("line", [x, 0, x, grid.rows], { color: "gray", faint: true });
    for (let y = 1; y <= grid.rows; y++) add("line", [0, y, grid.columns, y], { color: "gray", faint: true });
    for (let cell = 0; cell < grid.columns * grid.rows; cell++) {
      const [x, y] = grid.place(cell);
      const mark = this.#markAt([x, y]);
      if (mark === "#") add("rect", [x, y, 1, 1], { color: "gray" });
      if (mark === "S" || mark === "G") {
        add("circle", [x + 0.5, y + 0.5, 0.55], { color: mark === "S" ? "green" : "red" });
        add("text", [x + 0.5, y + 0.54], { color: "paper", bold: true, center: true }, mark);
      }
    }
    if (this.surface.matches(":focus-visible")) {
      add("rect", [...this.#cursor, 1, 1], { color: "ink", hollow: true, bold: true });
    }
    return shapes;
  }

  #press(event: PointerEvent): void {
    if (event.button !== 0 || !event.isPrimary) return;
    this.surface.setPointerCapture(event.pointerId);
    this.#moveTo(this.#under(event));
    const isOnMarker = "SG".includes(this.#markAt(this.#cursor));
    if (event.pointerType === "mouse" || isOnMarker) this.#begin();
    else this.#undecided = event;
  }

  #begin(): void {
    this.#undecided = undefined;
    this.#stroke = this.#strokeFromCursor();
    this.#put(this.#stroke);
  }

  #lift({ x, y, isPrimary }: PointerEvent): void {
    const down = this.#undecided;
    if (down && isPrimary && Math.hypot(x - down.x, y - down.y) < SLOP) this.#begin();
  }

  /** Visits every cell between two pointer events, so that a quick drag leaves no gaps. */
  #drag(event: PointerEvent): void {
    if (!event.isPrimary) return;
    const down = this.#undecided;
    if (down && Math.abs(event.x - down.x) >= Math.max(SLOP, Math.abs(event.y - down.y))) this.#begin();
    if (!this.#stroke) return;
    const [[x0, y0], [x1, y1]] = [this.#cursor, this.#under(event)];
    const length = Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0));
    for (let n = 1; n <= length; n++) {
      this.#moveTo([Math.round(x0 + ((x1 - x0) * n) / length), Math.round(y0 + ((y1 - y0) * n) / length)]);
      this.#put(this.#stroke);
    }
  }

  #type(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    const key = event.key.toUpperCase();
    if (arrow) this.#moveTo([this.#cursor[0] + arrow[0], this.#cursor[1] + arrow[1]]);
    else if (key === " " || key === "ENTER") this.#put(this.#strokeFromCursor());
    else if (key === "S" || key === "G") this.#put(key);
    else return;
    event.preventDefault();
    const [x, y] = this.#cursor;
    this.#spoken.textContent = `Column ${x + 1}, row ${y + 1}: ${NAMES[this.#markAt(this.#cursor)]}`;
    this.#repaint();
  }

  #under({ clientX, clientY }: PointerEvent): Point {
    const { left, top, width } = this.surface.getBoundingClientRect();
    const side = width / (this.#grid?.columns ?? 1);
    return [Math.floor((clientX - left) / side), Math.floor((clientY - top) / side)];
  }

  #moveTo([x, y]: Point): void {
    const { columns = 1, rows = 1 } = this.#grid ?? {};
    this.#cursor = [Math.max(0, Math.min(x, columns - 1)), Math.max(0, Math.min(y, rows - 1))];
  }

  #markAt(point: Point): Mark {
    return (this.#grid?.marks[this.#grid.cell(...point)] ?? ".") as Mark;
  }

  #strokeFromCursor(): Mark {
    const mark = this.#markAt(this.#cursor);
    return mark === "." ? "#" : mark === "#" ? "." : mark;
  }

  /** Walls replace floor and floor replaces walls. A marker moves only to open floor. */
  #put(mark: Mark): void {
    const grid = this.#grid;
    if (!grid || this.#markAt(this.#cursor) !== (mark === "." ? "#" : ".")) return;
    const marks = grid.marks.map((old) => (old === mark && mark !== "#" ? "." : old));
    marks[grid.cell(...this.#cursor)] = mark;
    this.#change(new Grid(marks.join("").replace(new RegExp(`.{${grid.columns}}`, "g"), "$&\n")));
  }
}
