// Writes the manual from docs/, with a page for each source file and folder that it links to.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, statSync } from "node:fs";
import path from "node:path/posix";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import { Api } from "./api.mjs";
import { escape, highlighted } from "./markdown.mjs";
import { locate, read } from "./sources.mjs";

const SHOWN_AS_TEXT = /\.(rs|toml|md|html|js|mjs|ts|txt|sh)$/;
const CONTENTS = { file: "docs/README.md", label: "Manual", page: "manual/index.html" };

/** The manual's first page lists the others, under a heading for each part. */
function parts() {
  const [, ...sections] = read(`../${CONTENTS.file}`).split("\n## ");
  return sections.map((section) => ({
    title: section.split("\n")[0],
    chapters: [...section.matchAll(/^\| \[([^\]]+)\]\(([^)]+)\.md\)/gm)].map(([, label, name]) => ({
      file: path.join("docs", `${name}.md`),
      label,
      page: `manual/${name.replace("../", "reference/").toLowerCase()}.html`,
    })),
  }));
}

/** `writePage(file, title, summary, main)` puts the site's frame around a page. */
export function writeManual(site, writePage) {
  const [guide, reference] = parts();
  const all = [CONTENTS, ...guide.chapters, ...reference.chapters];
  const api = new Api(site);
  const places = new Map([["README.md", "index.html"], ...all.map(({ file, page }) => [file, page])]);

  /** Where a file of the repository is on the site. It is put there when it is first asked for. */
  function placeOf(file) {
    if (places.has(file)) return places.get(file);
    const source = locate(`../${file}`);
    const isPage = file !== "." && (statSync(source).isDirectory() || SHOWN_AS_TEXT.test(file));
    const place = file === "." ? archive(site) : `manual/files/${file}${isPage ? ".html" : ""}`;
    places.set(file, place);
    if (isPage) write(place, file, `<h1>${escape(file)}</h1>${sourceHtml(file, place)}`);
    else if (file !== ".") cpSync(source, path.join(site, place));
    return place;
  }

  function sourceHtml(file, page) {
    const source = locate(`../${file}`);
    if (!statSync(source).isDirectory()) return code(read(source), file.endsWith(".rs"));
    const names = readdirSync(source).filter((name) => !name.startsWith(".") && name !== "target");
    const item = (name) =>
      `<li><a href="${between(page, placeOf(`${file}/${name}`))}">${escape(name)}</a></li>`;
    return `<ul>${names.map(item).join("")}</ul>`;
  }

  function write(page, title, html, isSearched = false) {
    const link = (other) =>
      `<a href="${between(page, other.page)}"${other.page === page ? ' aria-current="page"' : ""}>${other.label}</a>`;
    const list = ({ title, chapters }) => `<b>${title}</b><div>${chapters.map(link).join("")}</div>`;
    const pagefind = between(page, "manual/search/pagefind-ui");
    const main = `<div class="manual">
<link rel="stylesheet" href="${pagefind}.css"><script src="${pagefind}.js"></script>
<search id="search"></search><script>new PagefindUI({ element: "#search", showImages: false, showSubResults: true })</script>
<details id="pages" open><summary>All pages</summary><nav aria-label="Manual">${list(guide)}${list(reference)}</nav></details>
<script>{ const wide = matchMedia("(min-width: 900px)"); (wide.onchange = () => (pages.open = wide.matches))() }</script>
<article${isSearched ? " data-pagefind-body" : ""}>${html}</article></div>`;
    writePage(page, `${title} · tickwright`, `tickwright's manual: ${title}`, main);
  }

  for (const chapter of all) {
    const { file, label, page } = chapter;
    const walkTokens = (token) => {
      // A link cannot hold another, and a heading's text makes its anchor.
      if (["link", "heading"].includes(token.type)) token.tokens.forEach((inner) => (inner.isPlain = true));
      if (!["link", "image"].includes(token.type) || /^(#|\w+:)/.test(token.href)) return;
      const [target, anchor] = token.href.split(/(?=#)/);
      const place = placeOf(path.join(path.dirname(file), target).replace(/\/$/, ""));
      token.href = between(page, place) + (anchor ?? "");
    };
    const codespan = ({ text, isPlain }) => {
      const place = !isPlain && api.placeOf(text, file.endsWith("bevy.md"));
      if (!place) return false;
      if (guide.chapters.includes(chapter)) api.noteGuide(place, chapter);
      return `<a href="${between(page, place)}"><code>${text}</code></a>`;
    };
    const renderer = { code: ({ lang, text }) => code(text, lang === "rust"), codespan };
    const html = new Marked(gfmHeadingId(), { walkTokens, renderer }).parse(read(`../${file}`));
    write(
      page,
      label,
      html.replace(/<table>[^]*?<\/table>/g, '<div class="wide" tabindex="0">$&</div>'),
      true,
    );
  }
  api.writeBackLinks();
}

function between(page, place) {
  return path.relative(path.dirname(page), place);
}

function code(text, isRust) {
  return isRust ? highlighted(text) : `<pre tabindex="0"><code>${escape(text)}</code></pre>`;
}

/** A link to the repository itself gives its last commit. A copy with no history has none to give. */
function archive(site) {
  if (!existsSync(locate("../.git"))) return "index.html";
  const place = "manual/tickwright.tar.gz";
  execFileSync("git", ["archive", "--prefix=tickwright/", "-o", path.join(site, place), "HEAD"], {
    cwd: locate(".."),
  });
  return place;
}
