// The racer in a browser: its music, and a name typed with accents.

import assert from "node:assert/strict";
import { test } from "node:test";
import { skip } from "../../../../xtask/web/browser.mjs";
import { browserAt, play, stored } from "../../../tanks/web/tests/player.mjs";

const open = browserAt(1);
const device = { viewport: { width: 320, height: 180 } };

/** The stored records as text. Names are plain UTF-8 in them. */
const records = async (page) => String(await stored(page, "tickwright-racer/records.cbor"));

async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await play(page, 0.05);
  }
}

test("music that was started before the first key is heard after it, and has its own volume", { skip }, async (t) => {
  const prepare = () => {
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (...moment) {
      window.peak = Math.max(...this.buffer.getChannelData(0).map(Math.abs));
      start.apply(this, moment);
    };
  };
  const page = await open(t, "", { folder: "racer", device, prepare });
  await page.waitForSelector("canvas:focus");
  await play(page, 0.3);
  // In the menu the engines are silent.
  await press(page, "Escape");
  await page.waitForFunction(() => window.peak > 0.1);
  await press(page, ...Array(3).fill("ArrowDown"), "Enter", "ArrowDown", ...Array(10).fill("ArrowLeft"));
  await page.waitForFunction(() => window.peak < 1e-4);
});

test("a lap is driven with the pointer, and named with dead keys and Backspace", { skip }, async (t) => {
  const page = await open(t, "", { folder: "racer", device });
  await page.waitForSelector("canvas:focus");
  // Each frame, aim at the middle of the tarmac in a row ahead of the car. Braking now and then keeps it slow.
  await page.evaluate(() => {
    const canvas = document.querySelector("canvas");
    const row = new OffscreenCanvas(320, 1).getContext("2d", { willReadFrequently: true });
    // winit passes over a scripted move, since that has no coalesced events.
    const aim = (clientX) =>
      canvas.dispatchEvent(new PointerEvent("pointerdown", { clientX, clientY: 70, pointerType: "mouse", buttons: 1 }));
    let frames = 0;
    const request = (window.ownRequest = window.requestAnimationFrame);
    window.requestAnimationFrame = (frame) =>
      request((time) => {
        frame(time);
        canvas.dispatchEvent(new KeyboardEvent(frames++ % 3 ? "keyup" : "keydown", { code: "ArrowDown", key: "ArrowDown" }));
        row.drawImage(canvas, 0, -80);
        const { data } = row.getImageData(0, 0, 320, 1);
        const road = [...Array(320).keys()].filter((x) => data[4 * x] === 0x3a && data[4 * x + 2] === 0x48);
        const nearest = road.reduce((best, x) => (Math.abs(x - 160) < Math.abs(best - 160) ? x : best), road[0]);
        const stretch = road.filter((x) => Math.abs(x - nearest) < 60);
        if (road.length > 0) aim(stretch.reduce((sum, x) => sum + x) / stretch.length);
      });
    aim(160);
  });
  await page.waitForSelector("input:focus", { state: "attached", timeout: 120_000 });

  await page.evaluate(() => (window.requestAnimationFrame = window.ownRequest));
  await page.keyboard.type("Zoe");
  await press(page, "Backspace");
  const input = await page.context().newCDPSession(page);
  await input.send("Input.imeSetComposition", { text: "¨", selectionStart: 1, selectionEnd: 1 });
  await play(page, 0.1);
  await input.send("Input.insertText", { text: "ë" });
  await page.keyboard.type(" R");
  await press(page, "Enter");
  assert.match(await records(page), /fZoë R/);
  await page.waitForSelector("canvas:focus");
});

test("on a phone the menu is worked by touch alone, and a tap binds nothing", { skip }, async (t) => {
  const phone = { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true };
  const page = await open(t, "", { folder: "racer", device: phone });
  await page.waitForSelector("canvas:focus");
  const settings = () => page.evaluate(() => localStorage.getItem("tickwright-racer/settings.cbor") ?? "");
  const tap = async (...places) => {
    for (const place of places) {
      await page.touchscreen.tap(...place);
      await play(page, 0.1);
    }
  };
  // Where a player sees these, in CSS pixels.
  const [pause, options, controls, brake, soundLess] = [[376, 101], [195, 253], [195, 238], [195, 169], [270, 154]];
  const [nextPage, back] = [[325, 111], [195, 141]];
  await tap([195, 200], pause, options, controls, brake, [195, 141]);
  assert.equal(await settings(), "");
  await tap(nextPage, back, soundLess);
  assert.match(await settings(), /^.fvolumec0\.9$/);
});
