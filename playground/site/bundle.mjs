// Bundles the box as one classic script with its worker, wasm and styles inside. A module, or a second file
// to fetch, would need headers that a plain static host does not send to pages on other origins.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { locate, read } from "./sources.mjs";

const TOOLKIT_FILES = ["toolkit.ts", "draw.ts", "core.ts", "grid.ts", "src/lib.rs"];

/** Bundles `entry`. An import of `bundled:NAME` gives `embedded[NAME]`, as a string or as bytes. */
export async function bundle(entry, embedded = {}) {
  const embed = (plugin) => {
    plugin.onResolve({ filter: /^bundled:/ }, ({ path }) => ({
      path: path.split(":")[1],
      namespace: "bundled",
    }));
    plugin.onLoad({ filter: /./, namespace: "bundled" }, ({ path }) => ({
      contents: embedded[path],
      loader: typeof embedded[path] === "string" ? "text" : "binary",
    }));
  };
  const { outputFiles, metafile } = await build({
    entryPoints: [locate(entry)],
    absWorkingDir: locate(".."),
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
    target: "es2022",
    plugins: [{ name: "embed", setup: embed }],
  });
  return { text: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

export async function bundleBox(folder, wasm) {
  const { text, inputs } = await bundle("box/tick-box.ts", {
    worker: (await bundle("box/worker.ts", { wasm: readFileSync(wasm) })).text,
    style: (await bundle("box/box.css")).text,
    "toolkit-source": TOOLKIT_FILES.map(
      (file) => `// ===== ${file} =====\n\n${read(`toolkit/${file}`)}`,
    ).join("\n"),
  });
  writeFileSync(
    path.join(folder, "tick-box.js"),
    `/* tickwright's <tick-box>. See LICENSES.txt. */\n${text}`,
  );
  writeFileSync(path.join(folder, "LICENSES.txt"), licenses(inputs));
  writeFileSync(path.join(folder, "index.html"), read("site/embedding.html"));
}

/** Our licence, and that of every npm package with code in the bundle. */
function licenses(inputs) {
  const packages = new Set(
    inputs.flatMap((file) => /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? []),
  );
  const theirs = [...packages].sort().map((name) => {
    const folder = locate(`../node_modules/${name}`);
    return `== ${name} ==\n\n${read(
      path.join(
        folder,
        readdirSync(folder).find((file) => /^licen[cs]e/i.test(file)),
      ),
    )}`;
  });
  return [`== tickwright ==\n\n${read("../LICENSE-MIT")}`, ...theirs].join("\n");
}
