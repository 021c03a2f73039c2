// Makes a reader's module into a function for the worker, with every line left on its own line number.

import { type ImportDeclaration, type Position, type Program, parse } from "acorn";
import { Problem } from "./problem";

/** A script that defines `self.program`. Throws a `Problem` for bad syntax or an import that cannot be met. */
export function compile(source: string): string {
  let body = "";
  let copied = 0;
  for (const node of parseModule(source).body) {
    const line = node.loc?.start.line;
    if (node.type.startsWith("Export")) throw new Problem("A program has nothing to export to.", line);
    if (node.type !== "ImportDeclaration") continue;
    if (node.source.value !== "toolkit") throw new Problem('A program can import only from "toolkit".', line);
    body += source.slice(copied, node.start) + bindings(node);
    body += source.slice(node.start, node.end).replace(/[^\n]/g, "");
    copied = node.end;
  }
  return `self.program = async function () { "use strict"; ${body}${source.slice(copied)}\n};\n`;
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

/** The toolkit is the function's only argument, and has no name for the reader's names to clash with. */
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
