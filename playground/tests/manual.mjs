// The site as a whole: its links, its manual and its search.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { Parser } from "htmlparser2";
import { locate } from "../site/sources.mjs";
import { browserTest, PHONE, SITE } from "./harness.mjs";

const ORIGIN = "http://site.invalid/";
const skip = !existsSync(path.join(SITE, "api")) && !process.env.CI && "run `cargo xtask site` first";

function readPage(file) {
  const page = { ids: new Set(), links: [] };
  const onopentag = (_, { id, href, src, content }) => {
    page.redirect ??= /^0;URL=(.*)/.exec(content)?.[1];
    page.ids.add(id);
    page.links.push(...[href, src].filter((link) => link !== undefined));
  };
  new Parser({ onopentag }).end(readFileSync(path.join(SITE, file), "utf8"));
  return page;
}

/** Why a link on a page leads nowhere, if it does. */
function faultOf(link, file, pages) {
  const url = new URL(link, ORIGIN + file);
  if (!url.href.startsWith(ORIGIN)) return undefined;
  if (link.startsWith("/")) return "it works only at the root of a host";
  const target = decodeURIComponent(url.pathname.slice(1)).replace(/(?<=^|\/)$/, "index.html");
  // Rustdoc asks for this list even where it has written none.
  if (!existsSync(path.join(SITE, target)))
    return target.startsWith("api/trait.impl/") ? undefined : "no such file";
  const redirect = pages.get(target)?.redirect;
  if (redirect) return faultOf(redirect + url.hash, target, pages);
  // Rustdoc's script handles a range of lines.
  const anchor = url.hash.slice(1).replace(/^(\d+)-\d+$/, "$1");
  const ids = pages.get(target)?.ids;
  return anchor && !ids?.has(anchor) && !ids?.has(decodeURIComponent(anchor)) ? "no such anchor" : undefined;
}

test("every link on the site leads somewhere, in the API docs too", { skip }, () => {
  const files = readdirSync(SITE, { recursive: true }).filter((file) => file.endsWith(".html"));
  const pages = new Map(files.map((file) => [file.replaceAll(path.sep, "/"), readPage(file)]));
  const dead = [...pages].flatMap(([file, { links }]) =>
    links.flatMap((link) =>
      [faultOf(link, file, pages) ?? []].flat().map((fault) => `${file}: ${link}: ${fault}`),
    ),
  );
  assert.deepEqual(dead, []);
  assert.equal(faultOf("start.html#nowhere", "manual/time.html", pages), "no such anchor");
  assert.equal(faultOf("nowhere.html", "manual/time.html", pages), "no such file");
});

browserTest(
  "every doc is a page of the manual, and fits a phone",
  async ({ page, site }) => {
    const docs = readdirSync(locate("../docs"), { recursive: true });
    for (const doc of docs.filter((file) => file.endsWith(".md") && file !== "README.md")) {
      await page.goto(`${site.url}manual/${doc.replace(/md$/, "html")}`);
      assert.equal(await page.locator("nav [aria-current]").count(), 1, doc);
      assert.equal(
        await page.evaluate(() => document.documentElement.scrollWidth),
        PHONE.viewport.width,
        doc,
      );
    }
  },
  PHONE,
);

browserTest(
  "on a phone, the manual's pages are listed at the top",
  async ({ page, site }) => {
    await page.goto(`${site.url}manual/`);
    const summary = page.getByText("All pages");
    assert.ok((await summary.boundingBox()).y < PHONE.viewport.height / 2);
    await summary.click();
    await page.getByRole("navigation", { name: "Manual" }).getByText("Online play").click();
    await page.waitForURL(`${site.url}manual/netplay.html`);
  },
  PHONE,
);

test("a name in the guide links to its API docs, and those link back", { skip }, () => {
  assert.ok(
    readPage("manual/saves.html").links.includes("../api/tickwright/trait.Game.html#method.validate"),
  );
  assert.ok(readPage("api/tickwright/trait.Game.html").links.includes("../../manual/saves.html"));
  assert.ok(readPage("manual/bevy.html").links.includes("../api/bevy_tickwright/struct.Inputs.html"));
});

browserTest("the search leads to pages of the manual and to lessons", async ({ page, site }) => {
  for (const [words, title, address] of [
    ["coturn", "Rooms: play by link", "manual/reference/rooms.html"],
    ["spiral of death", "The spiral of death", "learn/the-spiral-of-death.html"],
  ]) {
    await page.goto(`${site.url}manual/start.html`);
    await page.getByPlaceholder("Search").fill(words);
    await page.locator("#search").getByRole("link", { name: title, exact: true }).first().click();
    await page.waitForURL(site.url + address);
  }
});
