// Shove by link. It runs in a network of its own.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { skip } from "../../../../xtask/web/browser.mjs";
import { SERVER_URL, TARGET, browserAt, photograph, press, start, status } from "../../../tanks/web/tests/player.mjs";

assert.ok(process.env.OWN_NETWORK, "run it with `npm run test:rooms`");

const open = browserAt(1);
const [SHOVE, ROOMS] = ["shove", "tickwright-rooms"].map((name) => path.join(TARGET, "debug", name));

/** The game's download waits until the test calls `deliver`, as on a slow link. */
function holdDownload() {
  const delivered = new Promise((resolve) => (window.deliver = resolve));
  const fetchAtOnce = window.fetch;
  window.fetch = async (...request) => {
    await delivered;
    return fetchAtOnce(...request);
  };
}

/** Types a name before the game has loaded. */
async function enter(t, query, name) {
  const page = await open(t, query, { folder: "shove", prepare: holdDownload });
  await page.getByLabel("Your name").fill(name);
  await page.evaluate(() => window.deliver());
  await page.locator("#online").click();
  return page;
}

test("the hosting page is closed, and a page and two bots finish the match in agreement", { skip }, async (t) => {
  const server = await start(t, ROOMS, "127.0.0.1:0").says(SERVER_URL);
  const host = await enter(t, `rounds=1&server=${server}`, "Ann");
  await status(host, /^LOBBY: ROOM .* 1 ANN HOST/);
  const link = new URL(await host.getByLabel("Send this link").inputValue());
  const guest = await enter(t, link.search.slice(1) + link.hash, "Bo");
  await status(host, /2 BO/);
  const bots = ["Cy", "Di"].map((name) => start(t, SHOVE, "join", server, "--bot", "--name", name, "--code", link.hash.split("=")[1]));
  await status(host, /READY.*READY/);
  await photograph("shove-lobby", [host]);
  await press(host, "Enter");
  await status(guest, /are standing/);
  await host.close();

  await status(guest, /Player [234] hosts/);
  await photograph("shove-new-host", [guest]);
  const result = await guest.locator("#status[data-result^=step]").getAttribute("data-result", { timeout: 180_000 });
  for (const bot of bots) {
    const { code, output, notices } = await bot.ended;
    assert.deepEqual([code, output], [0, `the match has ended on ${result}\n`], notices);
  }
});
