// WebKit, Safari's engine, through its WebDriver. Playwright drives only its own build of it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const driverPath = (process.env.PATH ?? "")
  .split(path.delimiter)
  .map((folder) => path.join(folder, "WebKitWebDriver"))
  .find(existsSync);

const MISSING = "no WebKit: put `WebKitWebDriver` on PATH";
export const skip = !driverPath && !process.env.CI && MISSING;

const KEYS = { Enter: "\uE006", Escape: "\uE00C", Left: "\uE012", Up: "\uE013", Down: "\uE015", End: "\uE010" };

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Opens a window with an empty profile. It needs a display. */
export async function launch() {
  if (!driverPath) throw new Error(MISSING);
  const port = await freePort();
  const driver = spawn(driverPath, [`--port=${port}`], { stdio: "ignore" });
  let base = `http://127.0.0.1:${port}`;

  async function call(method, command, body) {
    const response = await fetch(base + command, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${command}: ${value.error}: ${value.message}`);
    return value;
  }
  const act = (source) => call("POST", "/actions", { actions: [source] });
  const keys = (...actions) => act({ type: "key", id: "keyboard", actions });
  const key = (type, name) => ({ type, value: KEYS[name] ?? name });

  while (driver.exitCode === null && !(await call("GET", "/status").catch(() => false))) await sleep(50);
  base += `/session/${(await call("POST", "/session", { capabilities: {} })).sessionId}`;
  await call("POST", "/window/rect", { width: 520, height: 480 });

  return {
    goto: (url) => call("POST", "/url", { url }),
    reload: () => call("POST", "/refresh", {}),
    evaluate: (script, ...args) => call("POST", "/execute/sync", { script: `return (${script})(...arguments)`, args }),
    screenshot: async () => Buffer.from(await call("GET", "/screenshot"), "base64"),
    keyDown: (name) => keys(key("keyDown", name)),
    keyUp: (name) => keys(key("keyUp", name)),
    press: (name) => keys(key("keyDown", name), key("keyUp", name)),
    click: ([x, y]) => {
      const presses = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
      return act({ type: "pointer", id: "mouse", actions: [{ type: "pointerMove", x, y }, ...presses] });
    },
    async close() {
      await call("DELETE", "").finally(() => driver.kill());
    },
  };
}
