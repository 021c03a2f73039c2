// Runs one program and reports what it prints. The worker's script is the program and then this file,
// so a stack frame on one of the first `lines` lines is on that very line of the reader's code.

import * as toolkit from "../toolkit/toolkit";
import { printTo } from "../toolkit/printer";
import { Flood, Output } from "./output";
import { Problem } from "./problem";
import { Watch } from "./watch";

/** What the page is told. The first report is empty, and says that the program has begun. */
export interface Report {
  printed: string[];
  /** The line to blame if the run does not end in time. */
  suspect?: number;
  end?: { problem?: { message: string; line?: number } };
}

declare const self: { program: (tools: object, watch: Watch) => Promise<void> } & Window;

// Early lines go out singly, so that they are seen even if the program then hangs.
const SINGLE_LINES = 200;
const BATCH = 2000;

const tools = new Proxy(toolkit, {
  get(target, name) {
    if (typeof name === "symbol" || name in target) return Reflect.get(target, name);
    throw new Problem(`The toolkit has no "${name}". It has ${Object.keys(target).join(", ")}.`);
  },
});

async function run(port: MessagePort, lines: number): Promise<void> {
  const output = new Output();
  let sent = 0;
  const report = (end?: Report["end"]): void => {
    port.postMessage({ printed: output.raw.slice(sent), end } satisfies Report);
    if (end) port.close();
    sent = output.raw.length;
  };
  const watch = new Watch(lines, (suspect) => port.postMessage({ printed: [], suspect } satisfies Report));
  const fail = (error: unknown): void => {
    const thrownAt = error instanceof Error ? blame(error, lines) : watch.thrownAt;
    const line = error instanceof Flood ? (watch.suspectLine ?? thrownAt) : thrownAt;
    report({ problem: { message: explain(error), line } });
  };

  printTo((line) => {
    try {
      output.read(line);
      watch.setFullness(output.fullness);
    } catch (problem) {
      // Reported before the program can catch it and carry on.
      fail(problem);
      throw problem;
    }
    if (sent < SINGLE_LINES || output.raw.length - sent >= BATCH) report();
  });
  console.log = console.info = console.warn = console.error = toolkit.print;
  self.onunhandledrejection = (event) => {
    // The box shows it, so it is no error of the page's.
    event.preventDefault();
    fail(event.reason);
  };
  const later = setTimeout.bind(self);
  self.setTimeout = self.setInterval = self.requestAnimationFrame = cannotWait;
  report();
  try {
    await self.program(tools, watch);
    // A promise that was rejected and left alone is announced only after the current task.
    later(() => later(() => report({})));
  } catch (error) {
    fail(error);
  }
}

/** A run ends with the program's last line, so a callback for later would silently never be called. */
function cannotWait(): never {
  throw new Problem("A program cannot wait. Write a plain loop, and call show() after each frame.");
}

function explain(error: unknown): string {
  if (error instanceof Problem) return error.message;
  const missing = error instanceof ReferenceError && /^(\w+) is not defined/.exec(error.message)?.[1];
  return missing && missing in toolkit ? `${error}. Add it to the import from "toolkit".` : String(error);
}

function blame({ stack = "" }: Error, lines: number): number | undefined {
  return [...stack.matchAll(/blob:\S+:(\d+):\d+/g)]
    .map((frame) => Number(frame[1]))
    .find((line) => line <= lines);
}

self.onmessage = ({ data, ports: [port] }: MessageEvent<number>) => {
  if (port) void run(port, data);
};
