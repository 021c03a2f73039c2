// Opens boxes in Chromium and works them as a reader would. Nothing here waits for a fixed time.

import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { launch, serve, skip as noBrowser } from "../../xtask/web/browser.mjs";
import { locate } from "../site/sources.mjs";

export const SITE = locate("../target/site");
export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

const PATIENCE_MS = 60_000;
const unbuilt =
  !existsSync(path.join(SITE, "box")) && !process.env.CI && "run `cargo xtask playground` first";
const skip = noBrowser || unbuilt;

let shared;

/** The browser, the built site, and a teacher's site on another origin with its own copy of the box. */
async function setUp() {
  const folder = mkdtempSync(path.join(tmpdir(), "tick-box-"));
  cpSync(path.join(SITE, "box"), path.join(folder, "assets/box"), { recursive: true });
  mkdirSync(path.join(folder, "class/week"), { recursive: true });
  return { folder, browser: await launch(), site: await serve(SITE), teacher: await serve(folder), pages: 0 };
}

after(async () => {
  if (!shared) return;
  const { folder, browser, site, teacher } = await shared;
  await Promise.all([browser.close(), site.close(), teacher.close()]);
  rmSync(folder, { recursive: true });
});

/** A test with a fresh browser profile. It also fails if the page throws. */
export function browserTest(name, body, options = {}) {
  test(name, { skip }, async () => {
    const hosts = await (shared ??= setUp());
    const context = await hosts.browser.newContext(options);
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));

    /** Writes a page of the teacher's, and returns its path there. */
    const publish = (html) => {
      const file = `class/week/${++hosts.pages}.html`;
      const head = '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">';
      writeFileSync(path.join(hosts.folder, file), `${head}<link rel="icon" href="data:,">${html}`);
      return file;
    };
    const openBox = async (program) => {
      await page.goto(hosts.teacher.url + publish(SCRIPT_TAG + boxTag(program)));
      return new Box(page);
    };
    try {
      await body({ ...hosts, page, errors, publish, openBox });
      assert.deepEqual(errors, []);
    } finally {
      await context.close();
    }
  });
}

export const SCRIPT_TAG = '<script src="../../assets/box/tick-box.js"></script>';

export function boxTag(program, attributes = "") {
  return `<tick-box ${attributes}><script type="text/plain">${program}</script></tick-box>`;
}

/** Waits until `read()` gives `expected`. */
export async function eventually(read, expected) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return assert.deepEqual(await read(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((again) => setTimeout(again, 25));
    }
  }
}

export class Box {
  constructor(page, selector = "tick-box") {
    this.page = page;
    this.host = page.locator(selector);
    this.editor = this.host.getByRole("textbox", { name: "Program" });
    this.canvas = this.host.locator("canvas");
  }

  button = (name) => this.host.getByRole("button", { name, exact: true });
  field = (label) => this.host.getByLabel(label, { exact: true });
  state = () => this.host.getAttribute("state");
  printed = () => this.host.locator(".printed").textContent();
  message = () => this.host.locator(".message").textContent();
  counter = () => this.host.locator(".counter").textContent();
  source = async () => (await this.editor.locator(".cm-line").allTextContents()).join("\n");

  /** Waits for the run to end, and returns what it printed. */
  async settled() {
    await this.host.and(this.page.locator("[state=done], [state=failed]")).waitFor();
    return this.printed();
  }

  async run() {
    await this.button("Run").click();
    return this.settled();
  }

  async write(program) {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(program);
  }

  /** Runs `program`, and returns the box's complaint. */
  async complaintAbout(program) {
    await this.write(program);
    await this.run();
    return this.message();
  }

  /** The colour at a point of the picture as `#rrggbb`, or "" where nothing is drawn. */
  colorAt(x, y, width = 400) {
    const read = (canvas, point) => {
      const [left, top] = point.map((share) => Math.floor(share * canvas.width));
      const [r, g, b, opacity] = canvas.getContext("2d").getImageData(left, top, 1, 1).data;
      return opacity ? `#${((r << 16) | (g << 8) | b).toString(16).padStart(6, "0")}` : "";
    };
    return this.canvas.evaluate(read, [x / width, y / width]);
  }
}

export const LIGHT = { ink: "#16181d", gray: "#69707d", red: "#cf2f3a", blue: "#1f63d6", green: "#177f45" };
