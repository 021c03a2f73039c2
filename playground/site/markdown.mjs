// Markdown, with two kinds of code block that stand for real files, so that no page holds a pasted copy.
// A `box` block names a program of the course. A `rust` block names a file, and perhaps a function in it.

import { classHighlighter, highlightCode } from "@lezer/highlight";
import { parser as rust } from "@lezer/rust";
import { Marked } from "marked";
import { read } from "./sources.mjs";

const BLOCKS = { box: boxBesideRust, rust: (text) => listing(...text.split(" ")) };

export const markdown = new Marked({
  renderer: { code: ({ lang, text }) => BLOCKS[lang]?.(text) ?? false },
  // A number stays on the same line as its unit.
  hooks: { preprocess: (text) => text.replace(/(?<=\d) (?=(?:px|ms|fps|s)\b)/g, "\u00a0") },
});

export function escape(text) {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function box(name) {
  return `<tick-box id="${name}"><pre>${escape(read(`course/programs/${name}.js`))}</pre></tick-box>`;
}

function boxBesideRust(name) {
  return `<div class="pair" data-pagefind-ignore>${box(name)}
<details class="rust"><summary>The same in Rust, without the drawing</summary>
${highlighted(read(`course/examples/${name}.rs`))}
<p><code>cargo run -p tickwright-course --example ${name}</code></p></details></div>`;
}

/** A file of the repository, or one function of it. */
export function listing(file, functionName) {
  const source = read(`../${file}`);
  const code = functionName ? functionIn(source, functionName, file) : source;
  return `<figure class="rust"><figcaption>${file}</figcaption>${highlighted(code)}</figure>`;
}

/** Relies on rustfmt: a function ends at the first closing brace with the indentation of its `fn`. */
function functionIn(source, name, file) {
  const found = new RegExp(`^( *)(?:pub\\S* )?fn ${name}\\b[^]*?^\\1}`, "m").exec(source);
  if (!found) throw new Error(`a page shows \`fn ${name}\` from ${file}, which has no such function`);
  return found[0].replace(new RegExp(`^${found[1]}`, "gm"), "");
}

export function highlighted(code) {
  let html = "";
  const put = (text, classes) =>
    (html += classes ? `<span class="${classes}">${escape(text)}</span>` : escape(text));
  highlightCode(code, rust.parse(code), classHighlighter, put, () => (html += "\n"));
  return `<pre tabindex="0"><code>${html}</code></pre>`;
}
