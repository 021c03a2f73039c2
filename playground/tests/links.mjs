// The links of the whole site, which must have been built with its games and its API docs.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { Parser } from "htmlparser2";
import { SITE } from "./harness.mjs";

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

test("a name in the guide links to its API docs, and those link back", { skip }, () => {
  assert.ok(
    readPage("manual/saves.html").links.includes("../api/tickwright/trait.Game.html#method.validate"),
  );
  assert.ok(readPage("api/tickwright/trait.Game.html").links.includes("../../manual/saves.html"));
  assert.ok(readPage("manual/bevy.html").links.includes("../api/bevy_tickwright/struct.Inputs.html"));
});
