// One box: joins the editor, the controls, the sandbox and the player. At most one run is alive,
// and asking for another abandons it, so what is on show is always the newest.

import type { EditorView } from "@codemirror/view";
import toolkitSource from "bundled:toolkit-source";
import { type Control, findControls, literal } from "./controls";
import { Draft } from "./draft";
import { programEditor, replaceText, showFault, viewer } from "./editor";
import { button, element } from "./element";
import { GridEditor } from "./grid-editor";
import { Output } from "./output";
import { Panel } from "./panel";
import { Player } from "./player";
import { Problem } from "./problem";
import { type Result, start } from "./sandbox";

type State = "idle" | "running" | "done" | "failed" | "stopped";
type Tab = "Program" | "Raw output" | "Toolkit";

const TABS: Tab[] = ["Program", "Raw output", "Toolkit"];
/** While a control is dragged, a run gets this long to finish before a newer one takes its place. */
const GRACE_MS = 250;
const LONGEST_TEXT = 20_000;
const KEY_EVENTS = ["keydown", "keypress", "keyup"];

/** The page sees only the element and not the field inside it, so it would take typing for its shortcuts. */
function keepTyping(event: KeyboardEvent): void {
  if (!event.ctrlKey && !event.metaKey && !["Escape", "Tab"].includes(event.key)) event.stopPropagation();
}

export class Box {
  readonly #root: ShadowRoot;
  readonly #original: string;
  readonly #draft: Draft;
  readonly #editor: EditorView;
  readonly #grid: GridEditor = new GridEditor(
    (grid) => this.#set(({ kind }) => kind === "grid", grid),
    () => this.#player.repaint(),
  );
  readonly #player: Player = new Player((width) => this.#grid.shapes(width));
  readonly #panel = new Panel((name, value) => this.#set((control) => control.name === name, value));
  readonly #printed = element("pre", {
    class: "printed",
    tabindex: "0",
    role: "status",
    "aria-label": "Printed text",
  });
  readonly #message = element("p", { class: "message", role: "alert" });
  readonly #note = element("span", { class: "note" });
  readonly #tabs = TABS.map((tab) => button(tab, () => this.#open(tab)));
  readonly #page = element("div", { class: "page" });
  #tab: Tab = "Program";
  #viewer?: EditorView;
  #output = new Output();
  #abandon?: () => void;
  /** A run that a control asked for, waiting for the live one to end or use up its grace. */
  #next?: { timer: number; play: boolean };

  constructor(root: ShadowRoot, original: string) {
    this.#root = root;
    this.#original = original;
    this.#draft = new Draft(root.host, original);
    this.#editor = programEditor(root, this.#draft.news() ?? original, () => this.#edited());
    root.append(this.#layOut());
    root.addEventListener("keydown", (event) => this.#shortcut(event as KeyboardEvent), { capture: true });
    for (const type of KEY_EVENTS) root.addEventListener(type, (event) => keepTyping(event as KeyboardEvent));
    this.#open("Program");
    this.#edited();
    this.#present("idle", { output: this.#output }, false);
  }

  /** Ends the live run, if there is one, and stills the picture. */
  stop(): void {
    this.#player.pause();
    if (!this.#abandon) return;
    this.#cancel();
    this.#enter("stopped", "Stopped.");
  }

  /** Takes in what another tab has stored, as an edit that can be undone. */
  catchUp(): void {
    const text = this.#draft.news();
    if (text !== undefined) replaceText(this.#editor, text);
  }

  #layOut(): HTMLElement {
    const { canvas, bar } = this.#player;
    const run = (): void => this.#run(true, true);
    const runButton = button("Run", run, { class: "run", title: "Ctrl+Enter or Cmd+Enter" });
    // A second, larger Run for pointers, on the picture while that is still empty.
    const invitation = button("Run", run, { class: "run invitation", tabindex: "-1", "aria-hidden": "true" });
    const stop = button("Stop", () => this.stop());
    const reset = button("Reset", () => this.#reset(), { title: "Bring back the original program" });
    return element(
      "div",
      { class: "box", dir: "ltr", lang: "en" },
      element("div", { class: "picture" }, canvas, this.#grid.surface, invitation),
      bar,
      this.#grid.help,
      this.#panel.element,
      this.#printed,
      element(
        "div",
        { class: "toolbar" },
        element("div", { class: "actions" }, runButton, stop, reset, this.#note),
        element("div", { class: "tabs" }, ...this.#tabs),
      ),
      this.#message,
      element("div", { class: "pages" }, element("div", { class: "page" }, this.#editor.dom), this.#page),
    );
  }

  get #source(): string {
    return this.#editor.state.doc.toString();
  }

  #shortcut(event: KeyboardEvent): void {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    this.#run(true, true);
  }

  #edited(): void {
    const source = this.#source;
    const saved = this.#draft.save(source);
    this.#note.textContent = source === this.#original ? "" : saved ? "edited" : "edited, not saved";
    const { controls } = findControls(source);
    this.#panel.show(controls);
    this.#grid.show(controls.find((control) => control.kind === "grid")?.value);
    this.#player.repaint();
  }

  #set(which: (control: Control) => boolean, value: Control["value"]): void {
    const control = findControls(this.#source).controls.find(which);
    if (!control) return;
    this.#editor.dispatch({ changes: { from: control.from, to: control.to, insert: literal(value) } });
    // Someone drawing walls wants to see the outcome, not the search for it begin again at each cell.
    const play = control.kind !== "grid";
    if (this.#abandon) this.#next ??= { play, timer: setTimeout(() => this.#run(play), GRACE_MS) };
    else this.#run(play);
  }

  /** A control's run does not `reveal` its outcome, since that would scroll the control from under the hand. */
  #run(play: boolean, reveal = false): void {
    this.#cancel();
    this.#enter("running");
    const finished = (result: Result): void => {
      this.#finished(result, play);
      if (reveal) this.#reveal(result);
    };
    try {
      const { problem } = findControls(this.#source);
      if (problem) throw problem;
      this.#abandon = start(this.#source, this.#root, finished);
    } catch (problem) {
      if (!(problem instanceof Problem)) throw problem;
      finished({ output: new Output(), problem });
    }
  }

  #finished(result: Result, play: boolean): void {
    const next = this.#next;
    this.#cancel();
    this.#present(result.problem ? "failed" : "done", result, play && !result.problem);
    if (next) this.#run(next.play);
  }

  #reveal({ output, problem }: Result): void {
    const { top, bottom } = this.#root.host.getBoundingClientRect();
    // A reader who has scrolled on during a long run is left in peace.
    if (bottom < 0 || top > innerHeight) return;
    const outcome = problem ? this.#message : output.frames > 0 ? this.#player.canvas : this.#printed;
    outcome.scrollIntoView({ block: "nearest" });
  }

  #cancel(): void {
    clearTimeout(this.#next?.timer);
    this.#abandon?.();
    this.#abandon = this.#next = undefined;
  }

  #reset(): void {
    this.#cancel();
    replaceText(this.#editor, this.#original);
    this.#present("idle", { output: new Output() }, false);
    this.#open("Program");
  }

  #present(state: State, { output, problem }: Result, play: boolean): void {
    this.#output = output;
    this.#player.load(output, play);
    const text = output.text.join("\n");
    const cut = text.length > LONGEST_TEXT ? "\n… The rest is under Raw output." : "";
    this.#printed.textContent = text.slice(0, LONGEST_TEXT) + cut;
    const where = problem?.line ? `Line ${problem.line}: ` : "";
    this.#enter(state, where + (problem?.message.slice(0, 1000) ?? ""));
    this.#open(problem?.line ? "Program" : this.#tab);
    showFault(this.#editor, problem?.line);
  }

  #enter(state: State, message = ""): void {
    this.#root.host.setAttribute("state", state);
    this.#message.textContent = message;
  }

  #open(tab: Tab): void {
    if (tab === this.#tab && tab === "Toolkit") return;
    this.#tab = tab;
    this.#tabs.forEach((tabButton, at) => (tabButton.ariaPressed = `${TABS[at] === tab}`));
    this.#viewer?.destroy();
    this.#viewer = undefined;
    this.#page.hidden = tab === "Program";
    if (tab === "Program") return;
    const text = tab === "Toolkit" ? toolkitSource : this.#output.raw.join("\n");
    this.#viewer = viewer(this.#root, text, tab, tab === "Toolkit");
    this.#page.append(this.#viewer.dom);
  }
}
