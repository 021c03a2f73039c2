// The games on a phone, played with two thumbs.

import assert from "node:assert/strict";
import { test } from "node:test";
import { skip } from "../../../../xtask/web/browser.mjs";
import { begin, browserAt, conduct, pausedWorld, play, status } from "./player.mjs";

const open = browserAt(2);

// Where a player sees the direction pad's centre and the buttons, in CSS pixels.
const HOLDS = [
  { name: "upright", game: "reboot", size: [375, 667], pad: [94, 560], fire: [281, 560], menu: [341, 431] },
  { name: "sideways", game: "zero-day", size: [667, 375], pad: [80, 239], fire: [587, 239], menu: [633, 74] },
];

for (const { name, game, size, pad, fire, menu } of HOLDS) {
  test(`${name}, one thumb steers while the other fires`, { skip }, async (t) => {
    const device = { viewport: { width: size[0], height: size[1] }, hasTouch: true, isMobile: true };
    const page = await open(t, `game=${game}`, { device });
    await begin(page, () => page.touchscreen.tap(...fire));

    const sharpness = await page.$eval("canvas", (canvas) => canvas.width / canvas.clientWidth);
    assert.equal(sharpness, 2);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), size[0]);

    const screen = await page.context().newCDPSession(page);
    const touch = async (type, ...fingers) => {
      await screen.send("Input.dispatchTouchEvent", { type, touchPoints: fingers.map(([x, y], id) => ({ x, y, id })) });
      await play(page, 0.6);
    };
    const [left, right] = [-45, 45].map((aside) => [pad[0] + aside, pad[1]]);
    await touch("touchStart", left);
    await touch("touchStart", left, fire);
    await touch("touchMove", right, fire);
    await touch("touchStart", right, fire, menu);
    assert.deepEqual(conduct(await pausedWorld(page, game)), { facing: "Right", isFiring: true });
  });
}

test("where there is no fullscreen, as on an iPhone, asking for it does nothing", { skip }, async (t) => {
  const prepare = () => {
    for (const name of ["requestFullscreen", "webkitRequestFullscreen"]) delete Element.prototype[name];
    for (const name of ["fullscreenEnabled", "webkitFullscreenEnabled"]) delete Document.prototype[name];
  };
  const page = await open(t, "", { prepare });
  await begin(page);
  await page.keyboard.press("Escape");
  await status(page, /^Menu/);
  // The second row of the options would be FULLSCREEN, and is now EXPORT SAVES.
  const exported = page.waitForEvent("download");
  for (const key of ["ArrowUp", "ArrowUp", "Enter", "ArrowDown", "Enter", "Escape", "Escape"]) {
    await page.keyboard.press(key);
    await play(page, 0.1);
  }
  await exported;
  await status(page, /^Playing/);
});
