// Builds the box, the course, the manual and the front page. `cargo xtask playground` calls it with the toolkit's wasm.

import { mkdirSync, rmSync } from "node:fs";
import path from "node:path";
import * as pagefind from "pagefind";
import { bundleBox } from "./bundle.mjs";
import { writePages } from "./pages.mjs";

const [site, wasm] = process.argv.slice(2);
if (!wasm) {
  console.error("usage: node playground/site/build.mjs SITE_FOLDER TOOLKIT_WASM");
  process.exit(2);
}

for (const folder of ["box", "learn", "manual"]) {
  rmSync(path.join(site, folder), { recursive: true, force: true });
  mkdirSync(path.join(site, folder), { recursive: true });
}
await bundleBox(path.join(site, "box"), wasm);
await writePages(site);

const { index } = await pagefind.createIndex();
const added = await index.addDirectory({ path: site, glob: "{learn,manual,manual/reference}/*.html" });
const written = await index.writeFiles({ outputPath: path.join(site, "manual/search") });
await pagefind.close();
const errors = [...added.errors, ...written.errors];
if (errors.length > 0) throw new Error(`cannot build the search index: ${errors.join("; ")}`);
