// Reads the playground's own files, for the build and for the tests.

import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const PLAYGROUND = fileURLToPath(new URL("..", import.meta.url));

export function locate(file) {
  return path.resolve(PLAYGROUND, file);
}

export function read(file) {
  return readFileSync(locate(file), "utf8").replaceAll("\r\n", "\n");
}

/** The lessons in order. Each is a Markdown file that opens with its title and a one-line summary. */
export function lessons() {
  return readdirSync(locate("course/lessons"))
    .sort()
    .map((file, at) => {
      const [, title, summary, body] = /^# (.+)\n\n(.+)\n\n([^]*)/.exec(read(`course/lessons/${file}`));
      return { number: at + 1, page: file.replace(/^\d+-(.*)\.md$/, "$1.html"), title, summary, body };
    });
}
