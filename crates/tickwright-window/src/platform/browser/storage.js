// The page's side of files.rs, and the export and import of all that a game has stored.

/** An exported file is JSON that begins like this. docs/reference/formats.md describes it. */
const SIGNATURE = '{"tickwrightSaves":';
const VERSION = 1;

/** The folders of the keys that this game has used. Other games of the site have their own. */
const folders = new Set();
let hasAskedToPersist = false;
/** From an import until the page has loaded again, the old game must not save over it. */
let isReloading = false;

const folderOf = (key) => key.slice(0, key.lastIndexOf("/") + 1);
const isOurs = (key) => folders.has(folderOf(key));

export function attachStorage() {
  addEventListener("click", ({ target }) => {
    // The click has taken the focus from the game, which therefore saves in its next frame.
    if (target.closest?.("[data-tickwright=export]")) requestAnimationFrame(() => requestAnimationFrame(exportSaves));
  });
}

export function load(key) {
  folders.add(folderOf(key));
  return localStorage.getItem(key) ?? undefined;
}

export function store(key, text) {
  folders.add(folderOf(key));
  refuseIfReloading();
  localStorage.setItem(key, text);
  askToPersist();
}

/** Appends the rest of `bytes` if the plain text under this key is their beginning, and returns whether it was. */
export function grow(key, bytes, compared) {
  const toText = (part) => Array.from(part, (byte) => String.fromCharCode(byte)).join("");
  const text = load(key);
  if (text === undefined || text.length > bytes.length) return false;
  if (!text.endsWith(toText(bytes.subarray(Math.max(text.length - compared, 0), text.length)))) return false;
  store(key, text + toText(bytes.subarray(text.length)));
  return true;
}

export function forget(key) {
  refuseIfReloading();
  localStorage.removeItem(key);
}

function refuseIfReloading() {
  if (isReloading) throw new Error("other saves have just been imported");
}

/** Safari deletes a site's storage after seven days of use without a visit, unless it is persistent. */
function askToPersist() {
  // Firefox has no such rule, and would interrupt the game with a question.
  if (!hasAskedToPersist && !navigator.userAgent.includes("Firefox/")) navigator.storage?.persist?.().catch(() => {});
  hasAskedToPersist = true;
}

export function describe(error) {
  if (error?.name === "QuotaExceededError") return "the browser's storage for this site is full";
  if (error?.name === "SecurityError") return "the browser's settings do not let this page store anything";
  return error?.message ?? String(error);
}

function ownBlobs() {
  return Object.fromEntries(Object.entries(localStorage).filter(([key]) => isOurs(key)));
}

function replaceOwnBlobs(blobs) {
  for (const key of Object.keys(ownBlobs())) localStorage.removeItem(key);
  for (const [key, text] of Object.entries(blobs)) localStorage.setItem(key, text);
}

export function exportSaves() {
  try {
    const file = JSON.stringify({ tickwrightSaves: VERSION, blobs: ownBlobs() });
    // This repeats `offer` in page.js, since wasm-bindgen does not support imports between its snippets.
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([file], { type: "application/octet-stream" }));
    link.download = `${[...folders][0]?.split("/")[0] || "game"}.saves`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  } catch (error) {
    alert(`The saves were not exported: ${describe(error)}.`);
  }
}

export function importSaves(bytes) {
  const decode = (part) => new TextDecoder().decode(part);
  if (!decode(bytes.subarray(0, 64)).replace(/\s/g, "").startsWith(SIGNATURE)) return false;
  const file = decode(bytes);
  // A dialog would stop the frame that called this.
  setTimeout(() => {
    try {
      adopt(readBlobs(file));
    } catch (error) {
      alert(`The saves were not imported: ${describe(error)}.`);
    }
  });
  return true;
}

function readBlobs(file) {
  let saves;
  try {
    saves = JSON.parse(file);
  } catch {
    throw new Error("the file is damaged");
  }
  if (saves.tickwrightSaves !== VERSION) throw new Error("they are from a newer version of the game");
  const entries = Object.entries(saves.blobs ?? {});
  if (entries.some(([, text]) => typeof text !== "string")) throw new Error("the file is damaged");
  if (entries.length === 0) throw new Error("the file holds none");
  if (!entries.some(([key]) => isOurs(key))) throw new Error("they are another game's");
  // The game may not have come to all of its folders yet, but a file must not write over another game's saves.
  const mayWrite = ([key]) => isOurs(key) || localStorage.getItem(key) === null;
  return Object.fromEntries(entries.filter(mayWrite));
}

/** The game then starts anew, so that it holds nothing of the former saves in memory. */
function adopt(blobs) {
  if (!confirm("Replace this game's saves and settings in this browser with those in the file?")) return;
  const former = ownBlobs();
  try {
    replaceOwnBlobs(blobs);
  } catch (error) {
    for (const key of Object.keys(blobs)) localStorage.removeItem(key);
    replaceOwnBlobs(former);
    throw error;
  }
  isReloading = true;
  location.reload();
}
