// The course's pages: that they fit a phone, link up, and show the real source.

import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { lessons, locate, read } from "../site/sources.mjs";
import { Box, browserTest, LIGHT, PHONE, SITE } from "./harness.mjs";

const PAGES = ["index.html", "learn/index.html", ...lessons().map(({ page }) => `learn/${page}`)];
/** The parts of the site that `cargo xtask playground` does not build. */
const OTHER_PARTS = ["games", "racer", "shove", "debugger", "api"];

browserTest(
  "every page fits a phone, and its links lead somewhere",
  async ({ page, site }) => {
    for (const file of PAGES) {
      await page.goto(site.url + file);
      assert.equal(
        await page.evaluate(() => document.documentElement.scrollWidth),
        PHONE.viewport.width,
        file,
      );
      for (const link of await page.evaluate(() => [...document.links].map(({ pathname }) => pathname))) {
        const part = link.split("/")[1];
        const unbuilt = OTHER_PARTS.includes(part) && !existsSync(path.join(SITE, part));
        assert.ok(unbuilt || existsSync(path.join(SITE, link)), `${file} links to ${link}`);
      }
    }
  },
  PHONE,
);

browserTest("every program has a box, with its real Rust file beside it", async ({ page, site }) => {
  const shown = [];
  for (const lesson of lessons()) {
    await page.goto(`${site.url}learn/${lesson.page}`);
    for (const pair of await page.locator(".pair").all()) {
      const name = await pair.locator("tick-box").getAttribute("id");
      assert.equal(await pair.locator(".rust pre").textContent(), read(`course/examples/${name}.rs`));
      shown.push(`${name}.js`);
    }
  }
  assert.deepEqual(shown.sort(), readdirSync(locate("course/programs")).sort());
  const order = (await page.locator("figure.rust").textContent()).match(/\w+(?=::update)/g);
  assert.deepEqual(order, ["player", "enemies", "shots", "spawner", "item", "wall", "screens"]);
});

browserTest("A* finds as short a path as Dijkstra, and explores no more", async ({ page, site }) => {
  await page.goto(`${site.url}learn/staying-in-budget.html`);
  const box = new Box(page, "#search");
  for (const [map, path] of [
    ["...#.. S..#.G ...#..", "no path"],
    ["...... .###.. .S.#.G .###.. ......", "a path of 10"],
    ["S.... ..... ....G", "a path of 6"],
  ]) {
    await box.write(read("course/programs/search.js").replace(/`[^]*?`/, `\`${map.replaceAll(" ", "\n")}\``));
    const [dijkstra, aStar] = (await box.run())
      .split("\n")
      .map((line) => /(\d+) cells explored, (.*)/.exec(line));
    assert.deepEqual([dijkstra[2], aStar[2]], [path, path]);
    assert.ok(Number(aStar[1]) <= Number(dijkstra[1]), map);
  }
});

browserTest(
  "the jump is drawn in red, blue, green and black",
  async ({ page, site }) => {
    await page.goto(`${site.url}learn/the-fixed-step.html`);
    const box = new Box(page, "#jump");
    await box.run();
    const legend = [0, 1, 2, 3].map((n) => box.colorAt(50 + n * 85, 226));
    assert.deepEqual(await Promise.all(legend), [LIGHT.red, LIGHT.blue, LIGHT.green, LIGHT.ink]);
  },
  { reducedMotion: "reduce" },
);
