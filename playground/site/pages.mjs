// Writes the front page, the course and the manual.

import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { bundle } from "./bundle.mjs";
import { writeManual } from "./manual.mjs";
import { box, escape, listing, markdown } from "./markdown.mjs";
import { lessons, read } from "./sources.mjs";

export async function writePages(site) {
  const all = lessons();
  const write = (file, text) => {
    mkdirSync(path.dirname(path.join(site, file)), { recursive: true });
    writeFileSync(path.join(site, file), text);
  };
  const page = (file, title, summary, main) => {
    const root = "../".repeat(file.split("/").length - 1) || "./";
    write(file, fill("site/page.html", { root, title: escape(title), summary: escape(summary), main }));
  };

  write("learn/site.css", (await bundle("site/site.css")).text);
  page(
    "index.html",
    "tickwright: a game loop for Rust",
    "Exact fixed steps, smooth drawing, saves, replays, rewind and netplay for Rust games.",
    fill("site/front.html", {
      box: box("interpolation"),
      rust: listing("playground/course/examples/front.rs"),
      lessons: contents(all, "learn/"),
    }),
  );
  page(
    "learn/index.html",
    "How a game loop works · tickwright",
    "Short lessons, with programs to run and change.",
    markdown.parse(read("course/introduction.md")) + contents(all, ""),
  );
  for (const lesson of all) {
    page(`learn/${lesson.page}`, `${lesson.title} · tickwright`, lesson.summary, lessonPage(lesson, all));
  }
  writeManual(site, page);
}

function fill(template, values) {
  return read(template).replace(/\{\{(\w+)\}\}/g, (_, name) => values[name]);
}

function contents(all, folder) {
  const items = all.map(
    ({ page, title, summary }) =>
      `<li><a href="${folder}${page}"><b>${escape(title)}</b> ${escape(summary)}</a></li>`,
  );
  return `<ol class="cards numbered">${items.join("\n")}</ol>`;
}

function lessonPage({ number, title, summary, body }, all) {
  const steps = all.map((other) => {
    const current = other.number === number ? ' aria-current="page"' : "";
    return `<a href="${other.page}" title="${escape(other.title)}"${current}>${other.number}</a>`;
  });
  const turn = (lesson, rel, word) =>
    lesson ? `<a href="${lesson.page}" rel="${rel}"><small>${word}</small> ${escape(lesson.title)}</a>` : "";
  return `<nav class="steps" aria-label="Lessons">${steps.join("")}</nav>
<article data-pagefind-body><h1>${escape(title)}</h1>
<p class="lead">${escape(summary)}</p>
${markdown.parse(body)}</article>
<nav class="turn" aria-label="Previous and next">
${turn(all[number - 2], "prev", "Previous")}${turn(all[number], "next", "Next")}</nav>`;
}
