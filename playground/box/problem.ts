/** Something wrong with a program, in words for its reader, with their line where it is known. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly line?: number,
  ) {
    super(message);
  }
}
