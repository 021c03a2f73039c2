// Modules that the build provides.

declare module "bundled:worker" {
  const script: string;
  export default script;
}

declare module "bundled:style" {
  const css: string;
  export default css;
}

declare module "bundled:toolkit-source" {
  const source: string;
  export default source;
}

declare module "bundled:wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
