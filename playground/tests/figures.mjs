// Runs every lesson, and accounts for every figure in its prose: each must be something that a program printed,
// a setting of one of its controls, or source text that claims.mjs points to.

import assert from "node:assert/strict";
import { lessons, read } from "../site/sources.mjs";
import { CLAIMS } from "./claims.mjs";
import { Box, browserTest } from "./harness.mjs";

function figuresIn(text) {
  return (text.replace(/(?<=\d),(?=\d{3}\b)/g, "").match(/\d+(\.\d+)?/g) ?? []).map(Number);
}

/** Leaves out code, links' addresses and the numbers of lists. */
function prose({ summary, body }) {
  return `${summary}\n${body}`.replace(/```[^]*?```|`.*?`|\]\(.*?\)|^\d+\. /gm, "");
}

/** `programs` has the text of each box that has been changed, since an editor shows only the lines in view. */
async function experiment(page, { box: name, set = {}, edit }, programs = {}) {
  const box = new Box(page, `#${name}`);
  programs[name] ??= read(`course/programs/${name}.js`);
  for (const [constant, value] of Object.entries(set)) {
    await box.host.locator(`[name=${constant}]`).fill(`${value}`);
    programs[name] = programs[name].replace(new RegExp(`(?<=const ${constant} = )[^;]+`), value);
  }
  if (!edit) return box.settled();
  await box.write((programs[name] = programs[name].replace(...edit)));
  return box.run();
}

for (const lesson of lessons()) {
  const check = async ({ page, site }) => {
    const { given = {}, tries = [] } = CLAIMS[lesson.page] ?? {};
    const evidence = [];
    await page.goto(`${site.url}learn/${lesson.page}`);

    for (const [, name] of lesson.body.matchAll(/```box\n(\w+)/g)) {
      const box = new Box(page, `#${name}`);
      const printed = await box.run();
      assert.deepEqual([`${printed}\n`, await box.message()], [read(`course/prints/${name}.txt`), ""]);
      evidence.push(printed, ...(await box.host.locator(".panel .value").allTextContents()));
    }
    const programs = {};
    for (const attempt of tries) {
      const printed = (await experiment(page, attempt, programs)).split("\n");
      for (const line of attempt.prints)
        assert.ok(printed.includes(line), `no "${line}" in:\n${printed.join("\n")}`);
      evidence.push(...attempt.prints, ...Object.values(attempt.set ?? {}));
    }
    for (const [where, snippets] of Object.entries(given)) {
      const source = read(where.includes("/") ? `../${where}` : `course/programs/${where}.js`).replace(
        /\s+/g,
        " ",
      );
      for (const snippet of snippets) assert.ok(source.includes(snippet), `no "${snippet}" in ${where}`);
      evidence.push(...snippets);
    }

    const known = figuresIn(evidence.join(" "));
    assert.deepEqual(
      figuresIn(prose(lesson)).filter((figure) => !known.includes(figure)),
      [],
    );
  };
  browserTest(`"${lesson.title}" quotes only figures that its programs bear out`, check, {
    reducedMotion: "reduce",
  });
}

browserTest("a replay with Math.random in its update falls apart", async ({ page, site }) => {
  await page.goto(`${site.url}learn/replay-and-undo.html`);
  const edit = ["world.rng.below(36)", "Math.floor(Math.random() * 36)"];
  // Two sums of random places agree about once in sixty, so five runs all agree about once in a billion.
  let parted = false;
  for (let run = 0; run < 5 && !parted; run++) {
    const [live, replay] = (await experiment(page, { box: "replay", edit })).split("\n");
    parted = live.replace("live", "replay") !== replay;
  }
  assert.ok(parted);
});
