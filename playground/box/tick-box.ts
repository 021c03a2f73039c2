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
  // The first line may stand beside its tag, so its indentation says nothing of the others'.
  const [first = "", ...rest] = text.trim().split("\n");
  const indent = rest.reduce(
    (least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least),
    Infinity,
  );
  return [first, ...rest.map((line) => line.slice(indent))].join("\n");
}

function define(): void {
  if (!customElements.get("tick-box")) customElements.define("tick-box", TickBox);
}

// An element that the parser has only just opened has no text yet.
if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", define);
else define();
