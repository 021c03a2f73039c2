// The games on a computer: keys, gamepad, sound, saves and replays.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { skip } from "../../../../xtask/web/browser.mjs";
import * as player from "./player.mjs";

const { begin, colours, conduct, desktop, pausedWorld, play, scratchFile, status } = player;
const open = player.browserAt(1);

test("all files together are at most 1.5 MB gzipped", (t) => {
  const entries = readdirSync(path.join(player.TARGET, "site/games"), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => path.join(entry.parentPath, entry.name));
  const bytes = files.reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0);
  t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes <= 1_500_000, `${bytes} bytes`);
});

for (const game of ["reboot", "zero-day"]) {
  test(`${game} is played with keys, and its replay verifies on a desktop`, { skip }, async (t) => {
    const page = await open(t, `game=${game}`);
    await begin(page);
    await page.keyboard.down("ArrowLeft");
    await page.keyboard.down("Space");
    await play(page, 1.5);
    await page.keyboard.press("Escape");
    assert.deepEqual(conduct(await pausedWorld(page, game)), { facing: "Left", isFiring: true });
    assert.ok((await colours(page)).every((count) => count > 8));

    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
    assert.equal(download.suggestedFilename(), `${game}.replay`);
    const verdict = desktop("tanks", "verify", await download.path());
    assert.ok(verdict.ok);
    assert.equal(verdict.checksum, desktop("tickwright", "inspect", scratchFile("auto.save")).checksum);
  });

  test(`a ${game} replay from a desktop verifies in the browser`, { skip }, async (t) => {
    const file = scratchFile(`${game}.replay`);
    const { score } = desktop("tanks", "run", "--game", game, "--steps", "3000", "--record", file);
    assert.ok(score > 0);
    const page = await open(t, "");
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("#open")]);
    await chooser.setFiles(file);
    await status(page, /^Watching/);
    await page.keyboard.press("End");
    await status(page, new RegExp(`^The replay has played as recorded.* score ${score}\\.$`));
  });
}

test("a file that is no replay is refused, and the game goes on", { skip }, async (t) => {
  const page = await open(t, "");
  await status(page, /^Title/);
  await page.setInputFiles("input[type=file]", { name: "<b>.txt", mimeType: "text/plain", buffer: Buffer.from("hello") });
  await play(page, 0.2);
  await begin(page);
});

test("a quick save outlasts a reload", { skip }, async (t) => {
  const page = await open(t, "game=zero-day");
  await begin(page);
  await page.keyboard.down("ArrowRight");
  await play(page, 0.3);
  await page.keyboard.up("ArrowRight");
  await page.keyboard.press("F2");
  await page.waitForFunction(() => localStorage.getItem("tanks/zero-day-quick.save"));

  await page.reload();
  await begin(page, async () => {
    await page.keyboard.press("F9");
    // It asks before it replaces the autosaved run.
    await status(page, /^Menu/);
    await page.keyboard.press("ArrowDown");
    await play(page, 0.1);
    await page.keyboard.press("Enter");
  });
  await page.keyboard.press("Escape");
  assert.equal(conduct(await pausedWorld(page, "zero-day")).facing, "Right");
});

test("a hidden tab pauses, saves and lets go of the keys", { skip }, async (t) => {
  const page = await open(t, "");
  // A headless browser's tabs are always visible.
  const setVisibility = (value) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "visibilityState", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  await begin(page);
  await page.keyboard.down("ArrowUp");
  await play(page, 0.1);
  await setVisibility("hidden");
  const before = await pausedWorld(page, "reboot");

  await setVisibility("visible");
  await page.keyboard.press("Escape");
  await status(page, /^Playing/);
  await play(page, 0.3);
  await page.keyboard.press("Escape");
  const later = await pausedWorld(page, "reboot");
  assert.ok(later.seconds > before.seconds);
  assert.deepEqual(later.players[0].position, before.players[0].position);
});

test("a gamepad that is plugged in behind a wheel plays, and unplugging it lets go", { skip }, async (t) => {
  const prepare = () => {
    const buttons = () => Array.from({ length: 17 }, () => ({ pressed: false, value: 0 }));
    const wheel = { id: "Wheel", index: 0, connected: true, mapping: "standard", axes: [0, -1, 0, 0], buttons: buttons() };
    window.pad = { ...wheel, id: "Pad", index: 1, connected: false, axes: [0, 0, 0, 0], buttons: buttons() };
    navigator.getGamepads = () => [wheel, window.pad.connected ? structuredClone(window.pad) : null];
  };
  const page = await open(t, "game=zero-day", { prepare });
  const change = async (edit) => {
    await page.evaluate(edit);
    await play(page, 0.2);
  };
  await begin(page, async () => {
    await change(() => (window.pad.connected = true));
    await change(() => (window.pad.buttons[0] = { pressed: true, value: 1 }));
  });
  await change(() => (window.pad.axes[1] = 0.52));
  await page.keyboard.press("Escape");
  assert.deepEqual(conduct(await pausedWorld(page, "zero-day")), { facing: "Down", isFiring: true });

  await change(() => (window.pad.connected = false));
  await page.keyboard.press("Escape");
  await play(page, 1.5);
  await page.keyboard.press("Escape");
  assert.equal(conduct(await pausedWorld(page, "zero-day")).isFiring, false);
});

test("sound starts on the first key, and not before", { skip }, async (t) => {
  const prepare = () => {
    window.heard = { buffers: 0, peak: 0 };
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (...moment) {
      window.heard.buffers += 1;
      window.heard.peak = Math.max(window.heard.peak, ...this.buffer.getChannelData(0));
      start.apply(this, moment);
    };
  };
  const page = await open(t, "", { prepare });
  await status(page, /^Title/);
  await play(page, 0.3);
  assert.equal(await page.evaluate(() => window.heard.buffers), 0);
  await page.keyboard.down("Space");
  await page.waitForFunction(() => window.heard.peak > 0.02);
});

test("sound that the browser has stopped, as Safari does for a locked screen, comes back", { skip }, async (t) => {
  const prepare = () => {
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (...moment) {
      if (this.buffer.getChannelData(0).some((sample) => sample > 0.02)) window.heardIn = this.context;
      start.apply(this, moment);
    };
  };
  const page = await open(t, "", { prepare });
  await status(page, /^Title/);
  await page.keyboard.down("Space");
  await page.waitForFunction(() => window.heardIn?.state === "running");
  await page.evaluate(() => window.heardIn.suspend());
  await play(page, 0.7);
  await page.keyboard.press("ArrowLeft");
  await page.waitForFunction(() => window.heardIn.state === "running");
});

test("the picture comes back after the WebGL context is lost", { skip }, async (t) => {
  const page = await open(t, "");
  await status(page, /^Title/);
  const gpu = await page.evaluateHandle(() =>
    document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context"),
  );
  await gpu.evaluate((gpu) => gpu.loseContext());
  await play(page, 0.2);
  await gpu.evaluate((gpu) => gpu.restoreContext());
  // The overlay is the last thing drawn, and its clip rectangle must not crop the rest.
  await page.keyboard.press("F3");
  await play(page, 1);
  assert.ok((await colours(page)).every((count) => count > 8));
});

test("a browser without WebGL 2 gets a message", { skip }, async (t) => {
  const page = await open(t, "", { prepare: () => (HTMLCanvasElement.prototype.getContext = () => null) });
  assert.match(await page.getByRole("alert").textContent(), /^This game needs WebGL 2/);
});

test("with storage forbidden the game still plays", { skip }, async (t) => {
  const refuse = () => {
    throw new DOMException("Access is denied", "SecurityError");
  };
  const page = await open(t, "", { prepare: `Object.defineProperty(window, "localStorage", { get: ${refuse} })` });
  await begin(page);
  await page.keyboard.press("Escape");
  await status(page, /^Menu/);
});

test("a mistake in the address is named, as text", { skip }, async (t) => {
  const page = await open(t, "game=<b>pong</b>");
  assert.equal(
    await page.getByRole("alert").textContent(),
    'The game cannot start: "game" in the address must be reboot or zero-day, not "<b>pong</b>".',
  );
});

test("going back and then forward finds the run, paused", { skip }, async (t) => {
  const page = await open(t, "game=zero-day");
  await begin(page);
  await page.keyboard.down("ArrowRight");
  await play(page, 0.3);
  await page.goBack();
  await page.goForward();
  assert.equal(conduct(await pausedWorld(page, "zero-day")).facing, "Right");
});

test("the title's choices outlast a reload and set the footer's keys, and F5 is the browser's", { skip }, async (t) => {
  const page = await open(t, "");
  await status(page, /^Title/);
  for (const key of ["ArrowRight", "ArrowDown"]) {
    await page.keyboard.press(key);
    await play(page, 0.1);
  }
  await page.reload();
  await status(page, /^Title/);
  assert.equal(await page.title(), "Zero Day");
  assert.match(await page.locator("footer").innerText(), /^Player 1 WASD and Space\s+Player 2 Arrows and Enter/);

  const isSwallowed = (init) =>
    page.$eval("canvas", (canvas, init) => !canvas.dispatchEvent(new KeyboardEvent("keydown", init)), {
      cancelable: true,
      ...init,
    });
  const keys = [{ key: "F5" }, { key: "F5", ctrlKey: true }, { key: "F2" }];
  assert.deepEqual(await Promise.all(keys.map(isSwallowed)), [false, false, true]);
});

test("the page says so when the keys are not the game's", { skip }, async (t) => {
  const page = await open(t, "");
  await status(page, /^Title/);
  assert.equal(await page.isVisible("#unfocused"), false);
  await page.keyboard.press("Shift+Tab");
  assert.equal(await page.isVisible("#unfocused"), true);
  await page.click("canvas", { position: { x: 2, y: 2 } });
  assert.equal(await page.isVisible("#unfocused"), false);
});
