/** The reader's edits to one box, kept in this browser. Where storage is forbidden or full, they last until reload. */
export class Draft {
  readonly #key: string;
  readonly #original: string;

  /** A box with no id is known by its program, so that adding boxes to a page does not shuffle the drafts. */
  constructor(id: string, original: string) {
    this.#key = `tick-box ${location.pathname.replace(/index\.html$/, "")} ${id || original}`;
    this.#original = original;
  }

  load(): string {
    try {
      return localStorage.getItem(this.#key) ?? this.#original;
    } catch {
      return this.#original;
    }
  }

  /** Says whether it could. */
  save(source: string): boolean {
    try {
      if (source === this.#original) localStorage.removeItem(this.#key);
      else localStorage.setItem(this.#key, source);
      return true;
    } catch {
      return false;
    }
  }
}
