// Runs a program where it can reach nothing: in a worker, made by a frame that has no origin and a policy
// that forbids every request. The worker inherits the policy, so the host needs to send no header.
// Each run has a frame of its own, and removing the frame ends the run however stuck it is.

import runtime from "bundled:worker";
import { compile } from "./compile";
import { element } from "./element";
import { LIMITS } from "./limits";
import { Output } from "./output";
import { Problem } from "./problem";
import type { Report } from "./worker";

const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; worker-src blob:";

const FRAME = `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>
  onmessage = ({ data: { script, lines }, ports: [reports, errors] }) => {
    const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
    worker.onerror = (event) => {
      event.preventDefault();
      errors.postMessage({ message: event.message, line: event.lineno });
    };
    worker.postMessage(lines, [reports]);
  };
</script>`;

const SECONDS_TO_START = 30;
const NO_START = "The program could not start. This page's content security policy may forbid it.";
const TOO_LONG = `Stopped: the program ran for more than ${LIMITS.seconds} seconds. Is there a loop that never ends?`;

/** How a run ended. What was printed before a problem is still there. */
export interface Result {
  output: Output;
  problem?: Problem;
}

/**
 * Starts `source` in a hidden frame under `parent`, and returns a function that abandons it.
 * `done` is called once, unless the run is abandoned first. Throws a `Problem` if the source does not compile.
 */
export function start(source: string, parent: ParentNode, done: (result: Result) => void): () => void {
  const script = compile(source) + runtime;
  const lines = source.split("\n").length;
  const output = new Output();
  const reports = new MessageChannel();
  const errors = new MessageChannel();
  const frame = element("iframe", { sandbox: "allow-scripts", hidden: "", srcdoc: FRAME });

  const abandon = (): void => {
    clearTimeout(watchdog);
    for (const { port1 } of [reports, errors]) {
      port1.onmessage = null;
      port1.close();
    }
    frame.remove();
  };
  const finish = (problem?: Problem): void => {
    abandon();
    done({ output, problem });
  };
  const allow = (seconds: number, or: string): number =>
    setTimeout(() => finish(new Problem(or, stuckAt)), seconds * 1000);

  let watchdog = allow(SECONDS_TO_START, NO_START);
  let begun = false;
  let stuckAt: number | undefined;
  reports.port1.onmessage = ({ data: { printed, suspect, end } }: MessageEvent<Report>) => {
    if (!begun) {
      begun = true;
      clearTimeout(watchdog);
      watchdog = allow(LIMITS.seconds, TOO_LONG);
    }
    stuckAt = suspect ?? stuckAt;
    for (const line of printed) output.read(line);
    if (end) finish(end.problem && new Problem(end.problem.message, end.problem.line));
  };
  errors.port1.onmessage = ({ data: { message, line } }: MessageEvent<Partial<Problem>>) =>
    finish(new Problem(message ?? NO_START, line && line <= lines ? line : undefined));
  frame.addEventListener(
    "load",
    () => frame.contentWindow?.postMessage({ script, lines }, "*", [reports.port2, errors.port2]),
    { once: true },
  );
  parent.append(frame);
  return abandon;
}
