// What every browser test needs: a Chromium to drive and a plain static host on loopback.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

const FLAGS = [
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
];

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

const executablePath =
  process.env.CHROMIUM ??
  (process.env.PATH ?? "")
    .split(path.delimiter)
    .flatMap((folder) => NAMES.map((name) => path.join(folder, name)))
    .find(existsSync);

const MISSING = "no Chromium: put `chromium` on PATH, or its full path in CHROMIUM";

/** For the `skip` option of `node:test`. With `CI` set nothing is skipped, and `launch` fails instead. */
export const skip = !executablePath && !process.env.CI && MISSING;

/** Starts a headless Chromium. Starting is slow, so share one between tests and `close()` it after them. */
export function launch(extraFlags = []) {
  if (!executablePath) throw new Error(MISSING);
  return chromium.launch({ executablePath, args: [...FLAGS, ...extraFlags] });
}

/** The same with the back/forward cache on, as players have it. Puppeteer drives it, because Playwright cannot. */
export function launchWithCache() {
  if (!executablePath) throw new Error(MISSING);
  return puppeteer.launch({ executablePath, args: [...FLAGS, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])] });
}

/**
 * Serves `folder` as a plain static host would, with no header but the content type.
 * `requests` lists the address of everything that arrived, WebSocket handshakes included.
 */
export async function serve(folder) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(request.url);
    try {
      const name = decodeURIComponent(new URL(request.url, "http://127.0.0.1").pathname);
      const file = path.join(folder, path.posix.normalize(name), name.endsWith("/") ? "index.html" : "");
      const body = await readFile(file);
      response.writeHead(200, { "content-type": TYPES[path.extname(file)] ?? "application/octet-stream" });
      response.end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    requests,
    close() {
      server.closeAllConnections();
      return new Promise((closed) => server.close(closed));
    },
  };
}
