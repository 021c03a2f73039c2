// The picture and the bar under it: plays a run's frames once, and lets the reader scrub and step.

import { button, element } from "./element";
import { Output, type Shape } from "./output";
import { paint } from "./paint";

const darkTheme = matchMedia("(prefers-color-scheme: dark)");
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Player {
  readonly canvas = element("canvas", { role: "img", "aria-label": "The program's picture" });
  readonly #toggle = button("", () => (this.#request ? this.#seek(this.#frame) : this.#play()));
  readonly #scrub = element("input", { type: "range", min: "0", value: "0", "aria-label": "Frame" });
  readonly #counter = element("span", { class: "value counter" });
  readonly bar = element(
    "fieldset",
    { class: "bar", "aria-label": "Animation" },
    this.#toggle,
    button("", () => this.#seek(this.#frame - 1), icon("back", "Previous frame")),
    button("", () => this.#seek(this.#frame + 1), icon("forward", "Next frame")),
    this.#scrub,
    this.#counter,
  );
  readonly #overlay: (width: number) => Shape[];
  #output = new Output();
  #frame = 0;
  /** The pending animation frame, or 0 while the picture is still. */
  #request = 0;

  /** `overlay` gives shapes to draw over every frame of a picture that is `width` units wide. */
  constructor(overlay: (width: number) => Shape[]) {
    this.#overlay = overlay;
    this.#scrub.addEventListener("input", () => this.#seek(this.#scrub.valueAsNumber));
    new ResizeObserver(() => this.repaint()).observe(this.canvas);
    darkTheme.addEventListener("change", () => this.repaint());
  }

  /** Shows a new run: played from its first frame, or else still on its last. */
  load(output: Output, play: boolean): void {
    this.#output = output;
    this.#scrub.max = `${this.#last}`;
    this.bar.disabled = this.#last === 0;
    this.#seek(this.#last);
    if (play && this.#last > 0 && !reducedMotion.matches) this.#play();
  }

  pause(): void {
    this.#seek(this.#frame);
  }

  repaint(): void {
    const { width, height } = this.#output;
    paint(this.canvas, width, height, this.#output.shapes(this.#frame).concat(this.#overlay(width)));
  }

  get #last(): number {
    return Math.max(0, this.#output.frames - 1);
  }

  #play(): void {
    const first = this.#frame === this.#last ? 0 : this.#frame;
    let began: number | undefined;
    const advance = (now: number): void => {
      began ??= now;
      // Rounding puts the display's refreshes midway between frames, where their jitter skips none.
      const frame = first + Math.round(((now - began) / 1000) * this.#output.fps);
      if (frame >= this.#last) return this.#seek(frame);
      this.#request = requestAnimationFrame(advance);
      if (frame !== this.#frame) this.#show(frame);
    };
    this.#request = requestAnimationFrame(advance);
    this.#show(first);
  }

  #seek(frame: number): void {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    this.#show(Math.max(0, Math.min(frame, this.#last)));
  }

  #show(frame: number): void {
    const { frames } = this.#output;
    this.#frame = frame;
    this.#scrub.value = `${frame}`;
    this.#scrub.ariaValueText = `${frame + 1} of ${frames}`;
    this.#counter.textContent = frames > 1 ? `${frame + 1} / ${frames}` : "";
    const look = this.#request ? icon("pause", "Pause") : icon("play", "Play");
    for (const [name, value] of Object.entries(look)) this.#toggle.setAttribute(name, value);
    this.repaint();
  }
}

function icon(name: string, label: string): Record<string, string> {
  return { class: `icon ${name}`, "aria-label": label, title: label };
}
