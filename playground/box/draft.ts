// The reader's edits to one box, kept in this browser. No two boxes share a draft, except the same box in
// several tabs. Where storage is forbidden or full, edits last until reload.

/** The box that holds each key. One that has left the page hands its key only to a box with the same program. */
const holders = new Map<string, { host: WeakRef<Element>; original: string }>();

export class Draft {
  readonly #key: string;
  /** Version 0.1 knew a box by less. What it stored may be any of several boxes', so it is only ever read. */
  readonly #oldKey: string;
  readonly #original: string;
  /** The text that storage held when this tab last read or wrote it. */
  #stored: string;

  /** A box with no id is known by its program, so that adding boxes to a page does not shuffle the drafts. */
  constructor(host: Element, original: string) {
    const path = location.pathname.replace(/index\.html$/, "");
    const route = /^#[/!]/.test(location.hash) ? location.hash : "";
    const name = host.id || original;
    const keyOf = (twin: number): string =>
      `tick-box ${JSON.stringify([path + location.search + route, name, twin])}`;
    const isTaken = (key: string): boolean => {
      const holder = holders.get(key);
      return Boolean(holder && (holder.host.deref()?.isConnected || holder.original !== original));
    };
    let twin = 0;
    while (isTaken(keyOf(twin))) twin++;
    this.#key = keyOf(twin);
    holders.set(this.#key, { host: new WeakRef(host), original });
    this.#oldKey = `tick-box ${path} ${name}`;
    this.#original = this.#stored = original;
  }

  /** The stored text, if it is not what this tab last saw. */
  news(): string | undefined {
    try {
      const entry = localStorage.getItem(this.#key);
      const edit: unknown = entry === null ? localStorage.getItem(this.#oldKey) : JSON.parse(entry);
      const text = typeof edit === "string" ? edit : this.#original;
      return text === this.#stored ? undefined : (this.#stored = text);
    } catch {
      return undefined;
    }
  }

  /** Says whether it could. */
  save(source: string): boolean {
    // Writing back what another tab stored could undo what it has stored since.
    if (source === this.#stored) return true;
    try {
      if (source !== this.#original) localStorage.setItem(this.#key, JSON.stringify(source));
      else if (localStorage.getItem(this.#oldKey) === null) localStorage.removeItem(this.#key);
      else localStorage.setItem(this.#key, "null");
      this.#stored = source;
      return true;
    } catch {
      return false;
    }
  }
}
