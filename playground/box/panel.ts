// The sliders and fields under the picture.

import type { Control } from "./controls";
import { button, element } from "./element";

const LARGEST_SEED = 2 ** 32 - 1;
const NEW_SEEDS = 9999;

export class Panel {
  readonly element = element("div", { class: "panel" });
  readonly #change: (name: string, value: number | string) => void;
  #layout = "";
  #setters: ((value: string) => void)[] = [];

  constructor(change: (name: string, value: number | string) => void) {
    this.#change = change;
  }

  /** Makes new widgets only when it must, since that would end a drag and take the focus away. */
  show(all: Control[]): void {
    const controls = all.filter(({ kind }) => kind !== "grid");
    const layout = JSON.stringify(controls.map((control) => ({ ...control, value: 0, from: 0, to: 0 })));
    if (layout !== this.#layout) {
      this.#layout = layout;
      this.element.replaceChildren();
      this.#setters = controls.map((control, at) => this.#addRow(control, `control-${at}`));
    }
    controls.forEach(({ value }, at) => this.#setters[at]?.(String(value)));
  }

  #addRow(control: Control, id: string): (value: string) => void {
    const input = element("input", { id, name: control.name, ...attributes(control) });
    const shown = element("span", { class: "value", "aria-hidden": "true" });
    input.addEventListener("input", () => {
      if (control.kind === "text") this.#change(control.name, input.value);
      else if (input.reportValidity()) this.#change(control.name, input.valueAsNumber);
    });
    const field = element("div", { class: "field" }, input);
    if (control.kind === "slider") field.append(shown);
    if (control.kind === "seed") {
      field.append(button("New seed", () => this.#change(control.name, seedOtherThan(input.valueAsNumber))));
    }
    this.element.append(element("label", { for: id }, control.label), field);
    return (value) => {
      if (input.value !== value) input.value = value;
      shown.textContent = value;
    };
  }
}

function attributes(control: Control): Record<string, string> {
  switch (control.kind) {
    case "slider":
      return { type: "range", min: `${control.min}`, max: `${control.max}`, step: `${control.step}` };
    case "seed":
      return { type: "number", min: "0", max: `${LARGEST_SEED}`, required: "" };
    default:
      return { type: "text", spellcheck: "false", autocapitalize: "off", autocomplete: "off" };
  }
}

function seedOtherThan(old: number): number {
  const seed = 1 + Math.floor(Math.random() * NEW_SEEDS);
  return seed === old ? seed + 1 : seed;
}
