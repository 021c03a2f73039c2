// Makes a reader's module into a function for the worker, with every line left on its own line number.

import { type AnyNode, type ImportDeclaration, type Position, type Program, parse } from "acorn";
import { fullAncestor } from "acorn-walk";
import { Problem } from "./problem";

/** The program's names for its `Watch`, and for the number of the loop that it is in. */
const WATCH = "$tickBoxWatch";
const LOOP = "$tickBoxLoop";

type Edit = [from: number, to: number, text: string];

/** A script that defines `self.program`. Throws a `Problem` for bad syntax or an import that cannot be met. */
export function compile(source: string): string {
  const module = parseModule(source);
  const edits = watchCalls(module);
  for (const node of module.body) {
    const line = node.loc?.start.line;
    if (node.type.startsWith("Export")) throw new Problem("A program has nothing to export to.", line);
    if (node.type !== "ImportDeclaration") continue;
    if (node.source.value !== "toolkit") throw new Problem('A program can import only from "toolkit".', line);
    const lineEnds = source.slice(node.start, node.end).replace(/[^\n]/g, "");
    edits.push([node.start, node.end, bindings(node) + lineEnds]);
  }
  let body = `"use strict"; const ${WATCH} = arguments[1]; `;
  let copied = 0;
  for (const [from, to, text] of edits.sort(([a], [b]) => a - b)) {
    body += source.slice(copied, from) + text;
    copied = to;
  }
  return `self.program = async function () { ${body}${source.slice(copied)}\n};\n`;
}

/** Makes each loop, function and `throw` tell the watch its line. Edits at one place are in nesting order. */
function watchCalls(module: Program): Edit[] {
  const openings: Edit[] = [];
  const closings: Edit[] = [];
  const wrap = ({ start, end }: AnyNode, before: string, after: string): void => {
    openings.push([start, start, before]);
    closings.push([end, end, after]);
  };
  // The walk meets a node after all that is inside it.
  fullAncestor(module, (node, _, ancestors) => {
    const line = node.loc?.start.line;
    switch (node.type) {
      case "ForStatement":
      case "ForInStatement":
      case "ForOfStatement":
      case "WhileStatement":
      case "DoWhileStatement": {
        wrap(node.body, `{${WATCH}.pass(${line}, ${LOOP});`, "}");
        // A label must stay next to its loop.
        let outermost = ancestors.length - 1;
        while (ancestors[outermost - 1]?.type === "LabeledStatement") outermost--;
        return wrap(ancestors[outermost] ?? node, `{const ${LOOP} = ${WATCH}.begin();`, "}");
      }
      case "FunctionDeclaration":
      case "FunctionExpression":
      case "ArrowFunctionExpression":
        if (node.expression) return wrap(node.body, `(${WATCH}.pass(${line}),`, ")");
        return void openings.push([node.body.start + 1, node.body.start + 1, `${WATCH}.pass(${line});`]);
      case "ThrowStatement":
        return wrap(node.argument, `(${WATCH}.thrownAt = ${line},`, ")");
    }
  });
  return [...closings, ...openings.reverse()];
}

function parseModule(source: string): Program {
  try {
    return parse(source, {
      ecmaVersion: "latest",
      sourceType: "module",
      locations: true,
      allowHashBang: false,
    });
  } catch (error) {
    const { message, loc } = error as SyntaxError & { loc?: Position };
    throw new Problem(`Syntax error: ${message.replace(/ \(\d+:\d+\)$/, "")}.`, loc?.line);
  }
}

/** The toolkit is the function's first argument, and has no name for the reader's names to clash with. */
function bindings({ specifiers }: ImportDeclaration): string {
  const declarations = specifiers.map((specifier) => {
    const binding = `const ${specifier.local.name} = arguments[0]`;
    if (specifier.type === "ImportNamespaceSpecifier") return `${binding};`;
    if (specifier.type === "ImportDefaultSpecifier") return `${binding}.default;`;
    const { imported } = specifier;
    return `${binding}[${JSON.stringify(imported.type === "Identifier" ? imported.name : imported.value)}];`;
  });
  return `;${declarations.join(" ")}`;
}
