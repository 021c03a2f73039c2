// The <tick-box> element. Its text is its program.

import css from "bundled:style";
import { Box } from "./box";

const style = new CSSStyleSheet();
style.replaceSync(css);

/** A page that comes back from the history has missed the `storage` events meanwhile. */
const DRAFT_EVENTS = ["storage", "pageshow"];

class TickBox extends HTMLElement {
  #box?: Box;
  readonly #catchUp = (): void => this.#box?.catchUp();

  connectedCallback(): void {
    for (const name of DRAFT_EVENTS) addEventListener(name, this.#catchUp);
    if (this.#box) return this.#catchUp();
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [style];
    this.#box = new Box(root, dedent(this.textContent ?? ""));
  }

  disconnectedCallback(): void {
    for (const name of DRAFT_EVENTS) removeEventListener(name, this.#catchUp);
    this.#box?.stop();
  }
}

/** Takes off the blank lines and the indentation that come from sitting inside HTML. */
function dedent(text: string): string {
  const [first = "", ...rest] = text.trimEnd().split("\n");
  // A first line that stands beside its tag has none of the page's indentation. A <pre> also drops a first line end.
  const isBesideTag = /^\S/.test(first) && rest.every((line) => /^(\s|$)/.test(line));
  const lines = isBesideTag ? rest : [first, ...rest];
  const indent = lines.reduce(
    (least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least),
    Infinity,
  );
  const dedented = lines.map((line) => line.slice(indent));
  return (isBesideTag ? [first, ...dedented] : dedented).join("\n").replace(/^\s*\n/, "");
}

function define(): void {
  if (!customElements.get("tick-box")) customElements.define("tick-box", TickBox);
}

// An element that the parser has only just opened has no text yet.
if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", define);
else define();
