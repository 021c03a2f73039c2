// What one run may cost before it is stopped, so that no program can take the page down with it.

export const LIMITS = {
  seconds: 10,
  lines: 200_000,
  characters: 8_000_000,
  shapesPerFrame: 10_000,
} as const;

/** A count as it reads in a message: 200,000. */
export function count(amount: number): string {
  return amount.toLocaleString("en");
}
