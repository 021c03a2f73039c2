// Readers' edits: each stays with its own box, and none is lost to another box, page or tab.

import assert from "node:assert/strict";
import { Box, boxTag, browserTest, eventually, SCRIPT_TAG } from "./harness.mjs";

const ONE_BOX = SCRIPT_TAG + boxTag("original", "id=a");

browserTest("boxes with one id, or one program, keep their own edits", async ({ page, teacher, publish }) => {
  const tags = [boxTag("one", "id=a"), boxTag("two", "id=a"), boxTag("same"), boxTag("same"), boxTag("same")];
  await page.goto(teacher.url + publish(SCRIPT_TAG + tags.join("")));
  const boxes = tags.map((_, n) => new Box(page, `tick-box >> nth=${n}`));
  for (const n of [0, 1, 3, 4]) await boxes[n].write(`edit ${n}`);
  await page.reload();
  const sources = await Promise.all(boxes.map((box) => box.source()));
  assert.deepEqual(sources, ["edit 0", "edit 1", "same", "edit 3", "edit 4"]);
});

browserTest("a box that a script puts back finds its edit, and no other's", async (hosts) => {
  const { page, teacher, publish } = hosts;
  await page.goto(teacher.url + publish(ONE_BOX));
  const box = new Box(page);
  const swapFor = async (program) => {
    await box.host.evaluate((host, tag) => (host.outerHTML = tag), boxTag(program, "id=a"));
    return box.source();
  };
  await box.write("mine");
  assert.deepEqual([await swapFor("another"), await swapFor("original")], ["another", "mine"]);
});

browserTest("a query or a route makes another page, and an anchor does not", async (hosts) => {
  const { page, teacher, publish } = hosts;
  const [url, box] = [teacher.url + publish(ONE_BOX), new Box(page)];
  const sourceAt = async (ending) => {
    await page.goto("about:blank");
    await page.goto(url + ending);
    return box.source();
  };
  const endings = ["", "?week=1", "?week=2", "#/week/3"];
  for (const ending of endings) {
    assert.equal(await sourceAt(ending), "original");
    await box.write(`edit ${ending}!`);
  }
  for (const ending of endings) assert.equal(await sourceAt(ending), `edit ${ending}!`);
  assert.equal(await sourceAt("?week=1#part"), "edit ?week=1!");
});

browserTest("two tabs show one draft, and undo takes back the other's change", async (hosts) => {
  const { page, teacher, publish } = hosts;
  const tab = await page.context().newPage();
  const url = teacher.url + publish(ONE_BOX);
  for (const each of [page, tab]) await each.goto(url);
  const [first, second] = [new Box(page), new Box(tab)];
  await first.write("");
  await first.editor.pressSequentially("typed in the first");
  await eventually(second.source, "typed in the first");
  await second.editor.press("End");
  await second.editor.pressSequentially(", then the second");
  await eventually(first.source, "typed in the first, then the second");
  await second.button("Reset").click();
  await eventually(first.source, "original");
  await first.editor.press("ControlOrMeta+z");
  await eventually(second.source, "typed in the first, then the second");
});

browserTest("an edit outlasts a change to the program of a box with an id", async (hosts) => {
  const { page, teacher, publish } = hosts;
  const url = teacher.url + publish(ONE_BOX);
  await page.goto(url);
  await new Box(page).write("mine");
  await page.route(url, (route) =>
    route.fulfill({ contentType: "text/html", body: ONE_BOX.replace("original", "revised") }),
  );
  await page.reload();
  assert.equal(await new Box(page).source(), "mine");
});

browserTest("drafts that the first release stored still open, until Reset", async (hosts) => {
  const { page, teacher, publish } = hosts;
  const file = publish(ONE_BOX + boxTag("no id"));
  const boxes = [0, 1].map((n) => new Box(page, `tick-box >> nth=${n}`));
  const sourcesAt = async (query) => {
    await page.goto(teacher.url + file + query);
    return Promise.all(boxes.map((box) => box.source()));
  };
  await sourcesAt("");
  await page.evaluate((file) => {
    localStorage.setItem(`tick-box /${file} a`, "old one");
    localStorage.setItem(`tick-box /${file} no id`, "old two");
  }, file);
  assert.deepEqual(await sourcesAt("?week=1"), ["old one", "old two"]);
  await boxes[0].button("Reset").click();
  await boxes[1].write("new two");
  assert.deepEqual(await sourcesAt("?week=1"), ["original", "new two"]);
  assert.deepEqual(await sourcesAt(""), ["old one", "old two"]);
});
