// Links the names in the manual to the API docs, and the API docs back to the guide.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path/posix";

/** A name that two crates have is taken from the first. */
const CRATES = ["tickwright", "tickwright_canvas", "tickwright_window", "tickwright_net", "bevy_tickwright"];
const MEMBER_KINDS = ["method", "tymethod", "variant", "associatedconstant", "associatedtype", "structfield"];
/** Alone, these often mean something else: a type of Bevy's, a variant, or a game's own type. */
const AMBIGUOUS = ["Error", "ErrorKind", "Result", "Input", "Mode", "Effect", "Text", "Window", "Sprite", "Party", "Lobby", "Sound", "Bindings"];
const BACK_LINKS = /<p class="guide-pages">.*?<\/p>/;

/** With no API docs in `site`, nothing is linked. */
export class Api {
  #site;
  /** By name: the item's page in each crate that has one. */
  #items = new Map();
  #texts = new Map();
  /** By an item's page: the pages of the guide that name it. */
  #guides = new Map();

  constructor(site) {
    this.#site = site;
    for (const crate of CRATES) {
      if (!existsSync(path.join(site, "api", crate, "all.html"))) continue;
      const list = this.#read(`api/${crate}/all.html`);
      for (const [, file, name] of list.matchAll(/<li><a href="([^"#]*\w+\.(\w+)\.html)">/g)) {
        this.#items.set(name, [...(this.#items.get(name) ?? []), `api/${crate}/${file}`]);
      }
    }
  }

  /** Where `Type`, `Type::member`, `function` or `macro!` is described, if anywhere. */
  placeOf(code, isAboutBevy) {
    const [, name, member] = /^(\w+)(?:::(\w+))?!?$/.exec(code) ?? [];
    const pages = this.#items.get(name) ?? [];
    const ordered = isAboutBevy ? pages.toReversed() : pages;
    // A short word in lower case is more likely a field or a feature than one of our functions.
    if (!member) return AMBIGUOUS.includes(name) || /^[a-z\d]+$/.test(code) ? undefined : ordered[0];
    for (const page of ordered) {
      const kind = MEMBER_KINDS.find((kind) => this.#read(page).includes(`id="${kind}.${member}"`));
      if (kind) return `${page}#${kind}.${member}`;
    }
  }

  noteGuide(place, chapter) {
    const [page] = place.split("#");
    this.#guides.set(page, (this.#guides.get(page) ?? new Set()).add(chapter));
  }

  writeBackLinks() {
    for (const page of [...this.#items.values()].flat()) {
      const link = (chapter) =>
        `<a href="${path.relative(path.dirname(page), chapter.page)}">${chapter.label}</a>`;
      const links = [...(this.#guides.get(page) ?? [])].map(link).join(" · ");
      const line = links && `<p class="guide-pages">In the guide: ${links}</p>`;
      const text = this.#read(page).replace(BACK_LINKS, "");
      writeFileSync(
        path.join(this.#site, page),
        text.replace('<details class="toggle top-doc"', `${line}$&`),
      );
    }
  }

  #read(page) {
    if (!this.#texts.has(page)) this.#texts.set(page, readFileSync(path.join(this.#site, page), "utf8"));
    return this.#texts.get(page);
  }
}
