// Where printed lines go. The box decides; programs see only `print`.

let printer: (line: string) => void;

export function printTo(destination: (line: string) => void): void {
  printer = destination;
}

export function printLine(line: string): void {
  printer(line);
}
