// The lessons' pictures: all that they draw is in view, and is what happened, however the controls are set.

import assert from "node:assert/strict";
import { lessons, read } from "../site/sources.mjs";
import { CLAIMS } from "./claims.mjs";
import { Box, browserTest, PHONE } from "./harness.mjs";

/** Text is at its largest on a phone. */
const OPTIONS = { ...PHONE, reducedMotion: "reduce" };
/** Balls lie anywhere on the field, so its edges cut some. */
const OVERHANG = { crowd: 4 };
const LONG_KEYS = {
  hop: "^".repeat(150),
  replay: "RDLU".repeat(30),
  rollback: "U".repeat(50) + "D".repeat(50),
};

/** Runs in the page. Goes through every frame, and returns the first thing that is drawn over an edge. */
function firstStray(host, overhang) {
  const pen = host.shadowRoot.querySelector("canvas").getContext("2d");
  let stray;
  const check = (what, xs, ys) => {
    const scale = pen.getTransform().a;
    const fits = (all, side) => all.every((n) => n >= -overhang && n <= side / scale + overhang);
    if (!fits(xs, pen.canvas.width) || !fits(ys, pen.canvas.height)) stray ??= `${what} at x ${xs}, y ${ys}`;
  };
  pen.rect = (x, y, width, height) => check("rect", [x, x + width], [y, y + height]);
  pen.arc = (x, y, radius) => check("circle", [x - radius, x + radius], [y - radius, y + radius]);
  pen.moveTo = pen.lineTo = (x, y) => check("line", [x], [y]);
  pen.fillText = (words, x, y) => {
    const ink = pen.measureText(words);
    const xs = [x - ink.actualBoundingBoxLeft, x + ink.actualBoundingBoxRight];
    check(`"${words}"`, xs, [y - ink.actualBoundingBoxAscent, y + ink.actualBoundingBoxDescent]);
  };
  const scrub = host.shadowRoot.querySelector(".bar input");
  for (let frame = 0; frame <= Number(scrub.max); frame++) {
    scrub.value = frame;
    scrub.dispatchEvent(new Event("input"));
  }
  return stray;
}

/** The program as it stands, with its sliders at each mix of their ends, and with many keys. */
function extremes(name, program) {
  let all = [program];
  for (const [marked, value, ...ends] of program.matchAll(/= ([\d.]+); \/\/ @slider (\S+?)\.\.(\S+).*/g)) {
    all = all.flatMap((source) => ends.map((end) => source.replace(marked, marked.replace(value, end))));
  }
  const typed = name in LONG_KEYS ? [all[0].replace(/"\S+"(?=; \/\/ @text)/, `"${LONG_KEYS[name]}"`)] : [];
  return [...new Set([program, ...all, ...typed])];
}

for (const lesson of lessons()) {
  const check = async ({ page, site }) => {
    await page.goto(`${site.url}learn/${lesson.page}`);
    const faults = [];
    for (const [, name] of lesson.body.matchAll(/```box\n(\w+)/g)) {
      const [box, program] = [new Box(page, `#${name}`), read(`course/programs/${name}.js`)];
      const edits = (CLAIMS[lesson.page]?.tries ?? []).filter((step) => step.box === name && step.edit);
      const programs = [program, ...edits.map(({ edit }) => program.replace(...edit))];
      for (const source of programs.flatMap((each) => extremes(name, each))) {
        await box.write(source);
        assert.doesNotMatch(await box.run(), /NaN|undefined|Infinity/);
        const fault = (await box.message()) || (await box.host.evaluate(firstStray, OVERHANG[name] ?? 0.5));
        if (fault) faults.push(`${name} with ${source.match(/\S+(?=; \/\/ @slider)/g)}: ${fault}`);
      }
    }
    assert.deepEqual(faults, []);
  };
  browserTest(`"${lesson.title}" stays in its pictures at the ends of its controls`, check, OPTIONS);
}

browserTest("the latch is seen to get all eight taps, even at the lowest rates", async ({ page, site }) => {
  await page.goto(`${site.url}learn/lost-presses.html`);
  const box = new Box(page, "#taps");
  for (const tapMs of ["5", "120"]) {
    await box.field("Tap length, ms").fill(tapMs);
    for (const rate of ["5", "6", "7", "8", "9", "60"]) {
      await box.field("Steps a second").fill(rate);
      assert.match(await box.settled(), /the latch saw 8$/, `${tapMs} ms at ${rate}`);
    }
  }
});

browserTest("units that are walled off from the goal do not arrive", async ({ page, site }) => {
  await page.goto(`${site.url}learn/staying-in-budget.html`);
  const box = new Box(page, "#flow");
  const arrivals = async (row) => {
    const map = `\`${`${row}\n`.repeat(2).replace(/[SG]/g, ".")}${row}\``;
    await box.write(read("course/programs/flow.js").replace(/`[^]*?`/, map));
    return Number(/(\d+) of 1000 units arrived/.exec(await box.run())[1]);
  };
  assert.equal(await arrivals("S.......G"), 1000);
  const half = await arrivals("S...#...G");
  assert.ok(half > 450 && half < 550, `${half} arrived`);
});
