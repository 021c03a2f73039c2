// CodeMirror, set up for the reader's program and for text that is only to be read.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { javascriptLanguage, typescriptLanguage } from "@codemirror/lang-javascript";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const markFault = StateEffect.define<DecorationSet>();

/** The line that the last problem was on. Any edit clears it. */
const fault = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marked, { docChanged, effects }) =>
    effects.find((effect) => effect.is(markFault))?.value ?? (docChanged ? Decoration.none : marked),
  provide: (field) => EditorView.decorations.from(field),
});

function view(root: ShadowRoot, doc: string, label: string, extensions: Extension): EditorView {
  const common = [lineNumbers(), syntaxHighlighting(classHighlighter)];
  const attributes = EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" });
  return new EditorView({ root, doc, extensions: [common, attributes, extensions] });
}

/** Tab is left alone, so that it moves the focus on as it does anywhere else. */
export function programEditor(root: ShadowRoot, source: string, edited: () => void): EditorView {
  return view(root, source, "Program", [
    javascriptLanguage,
    history(),
    indentOnInput(),
    bracketMatching(),
    fault,
    keymap.of([...defaultKeymap, ...historyKeymap]),
    EditorView.updateListener.of(({ docChanged }) => docChanged && edited()),
  ]);
}

export function viewer(root: ShadowRoot, text: string, label: string, isCode: boolean): EditorView {
  return view(root, text, label, [
    EditorState.readOnly.of(true),
    keymap.of(defaultKeymap),
    isCode ? typescriptLanguage : [],
  ]);
}

/** One undo takes it back, however soon after another edit it comes. */
export function replaceText(editor: EditorView, insert: string): void {
  const changes = { from: 0, to: editor.state.doc.length, insert };
  editor.dispatch({ changes, annotations: isolateHistory.of("full") });
}

/** Marks `line` as the faulty one and brings it into the editor's view, or clears the mark. */
export function showFault(editor: EditorView, line?: number): void {
  const { doc } = editor.state;
  if (!line) return editor.dispatch({ effects: markFault.of(Decoration.none) });
  const { from } = doc.line(Math.min(line, doc.lines));
  editor.dispatch({ effects: markFault.of(Decoration.set(Decoration.line({ class: "fault" }).range(from))) });
  editor.scrollDOM.scrollTop = editor.lineBlockAt(from).top - editor.scrollDOM.clientHeight / 3;
}
