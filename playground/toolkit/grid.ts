// A map of square cells, written as text: # is a wall, . is floor, S is the
// start and G the goal. Cells are numbered in reading order, from 0.

const LONGEST_SIDE = 100;

export class Grid {
  readonly columns: number;
  readonly rows: number;
  /** Each cell's character. */
  readonly marks: string[];
  readonly start: number;
  readonly goal: number;

  constructor(text: string) {
    const rows = text
      .toUpperCase()
      .trim()
      .split("\n")
      .map((row) => row.trim())
      .filter(Boolean);
    this.rows = rows.length;
    this.columns = rows[0]?.length ?? 0;
    if (Math.max(this.rows, this.columns) > LONGEST_SIDE) {
      throw new RangeError(
        `A grid has at most ${LONGEST_SIDE} rows and columns.`,
      );
    }
    rows.forEach((row, y) => {
      const stray = /[^#.SG]/u.exec(row);
      if (stray)
        throw new RangeError(
          `Row ${y + 1} of the grid has "${stray[0]}". Use only # . S and G.`,
        );
      if (row.length !== this.columns) {
        throw new RangeError(
          `Row ${y + 1} of the grid has ${row.length} cells, but row 1 has ${this.columns}.`,
        );
      }
    });
    this.marks = [...rows.join("")];
    this.start = this.#only("S");
    this.goal = this.#only("G");
  }

  /** The number of the cell in this column and row. */
  cell(column: number, row: number): number {
    return row * this.columns + column;
  }

  /** The column and row of a cell. */
  place(cell: number): [number, number] {
    return [cell % this.columns, Math.floor(cell / this.columns)];
  }

  /** The cells one move away, walls aside: right, down, left, up. */
  neighbors(cell: number): number[] {
    const [x] = this.place(cell);
    const around = [
      x + 1 < this.columns ? cell + 1 : -1,
      cell + this.columns,
      x > 0 ? cell - 1 : -1,
      cell - this.columns,
    ];
    return around.filter((other) => (this.marks[other] ?? "#") !== "#");
  }

  toString(): string {
    const row = (y: number): string =>
      this.marks.slice(this.cell(0, y), this.cell(0, y + 1)).join("");
    return Array.from({ length: this.rows }, (_, y) => row(y)).join("\n");
  }

  #only(mark: string): number {
    const cell = this.marks.indexOf(mark);
    if (cell < 0 || cell !== this.marks.lastIndexOf(mark))
      throw new RangeError(`A grid needs exactly one ${mark}.`);
    return cell;
  }
}
