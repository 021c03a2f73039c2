// The manual's pages, and the site's search.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { locate } from "../site/sources.mjs";
import { browserTest, PHONE } from "./harness.mjs";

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
