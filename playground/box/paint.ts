// Draws shapes on a canvas, in the colours of the current theme.

import { type Color, COLORS, type Shape } from "./output";

const FONT_UNITS = 12;
const LARGEST_FONT_PIXELS = 15;
// Dashes cost by the length of the line and text by its letters, however little of either is in view.
const LONGEST_DASHED = 10_000;
const LONGEST_TEXT = 200;

/** Fills `canvas` with a picture that is `width` by `height` in the shapes' units. */
export function paint(canvas: HTMLCanvasElement, width: number, height: number, shapes: Shape[]): void {
  canvas.style.aspectRatio = `${width} / ${height}`;
  const pen = canvas.getContext("2d");
  const zoom = canvas.clientWidth / width;
  if (!pen || zoom === 0) return;
  const scale = zoom * devicePixelRatio;
  canvas.width = Math.round(width * scale);
  canvas.height = Math.round(height * scale);
  pen.scale(scale, scale);
  pen.textBaseline = "middle";

  const theme = getComputedStyle(canvas);
  const inks = new Map<Color, string>(COLORS.map((color) => [color, theme.getPropertyValue(`--${color}`)]));
  const fontSize = Math.min(FONT_UNITS, LARGEST_FONT_PIXELS / zoom);
  for (const { kind, numbers, style, words } of shapes) {
    const [x = 0, y = 0, a = 0, b = 0] = numbers;
    pen.fillStyle = pen.strokeStyle = inks.get(style.color) ?? "";
    pen.globalAlpha = style.faint ? 0.22 : 1;
    if (kind === "text") {
      pen.font = `${style.bold ? 700 : 400} ${fontSize}px ${theme.fontFamily}`;
      pen.textAlign = style.center ? "center" : style.right ? "right" : "left";
      pen.fillText(words.slice(0, LONGEST_TEXT), x, y);
      continue;
    }
    pen.beginPath();
    if (kind === "rect") pen.rect(x, y, a, b);
    if (kind === "circle") pen.arc(x, y, a, 0, 2 * Math.PI);
    if (kind === "line") {
      pen.moveTo(x, y);
      pen.lineTo(a, b);
    }
    if (kind === "line" || style.hollow || style.dashed) {
      pen.lineWidth = style.bold ? 2.5 : 1;
      pen.setLineDash(style.dashed && numbers.every((n) => Math.abs(n) < LONGEST_DASHED) ? [4, 3] : []);
      pen.stroke();
    } else {
      pen.fill();
    }
  }
}
