// Everything that a program can import from "toolkit". The files follow.

export { circle, fps, keep, line, print, rect, show, size, text } from "./draw";
export { atan2, Clock, cos, FrameStats, Latch, Rng, sin, Timer } from "./core";
export { Grid } from "./grid";
