// The page's side of mod.rs.

const BROWSER_KEYS = ["Tab", "F11", "F12"];
const GESTURES = ["keydown", "pointerup"];

/** The field always holds this, so that a phone's Backspace has something to delete. */
const FILLER = " ";

/** A hidden tab's own timers fire once a second at best, but a worker's are not slowed. */
const TICKER = "onmessage = () => setTimeout(postMessage, 12, 0)";

const opened = [];
let canvas;
let field;
let typed = "";
let contextIsLost = false;
let lossIsUntold = false;
let sawGesture = false;
let wantsLock = false;
let isCursorLocked = false;
let ticker;
let wake;

/** Returns the page's `<canvas id="tickwright">`, or a new one that fills the window. */
export function attach(largestFile) {
  canvas = document.querySelector("canvas#tickwright");
  if (!canvas) {
    canvas = document.body.appendChild(document.createElement("canvas"));
    canvas.style = "position: fixed; inset: 0; width: 100%; height: 100%; outline: none";
  }
  canvas.style.touchAction = "none";

  canvas.addEventListener("webglcontextlost", (event) => {
    contextIsLost = lossIsUntold = true;
    // Without this the context is never given back.
    event.preventDefault();
  });
  canvas.addEventListener("webglcontextrestored", () => (contextIsLost = false));

  addEventListener("keydown", keepShortcut, { capture: true });
  addEventListener("blur", (event) => field && event.relatedTarget === field && event.stopPropagation(), { capture: true });
  // A phone opens its keyboard only for a tap.
  canvas.addEventListener("pointerup", () => field?.focus({ preventScroll: true }));
  canvas.addEventListener("pointerdown", askForLock);
  for (const type of GESTURES) addEventListener(type, () => (sawGesture = true), { capture: true });

  const open = async ([file]) => file && opened.push(await read(file, largestFile));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    open(event.dataTransfer.files);
  });
  addEventListener("change", ({ target }) => {
    if (!target.matches("input[type=file][data-tickwright]")) return;
    open(target.files);
    // Otherwise choosing the same file again would not be a change.
    target.value = "";
    canvas.focus();
  });
  return canvas;
}

// The canvas swallows every key that reaches it, which would trap the keyboard and disable Ctrl+R.
function keepShortcut(event) {
  const isShortcut = (event.ctrlKey || event.metaKey) && /^(\S|F\d+)$/.test(event.key);
  if (event.target === canvas && (isShortcut || BROWSER_KEYS.includes(event.key))) event.stopPropagation();
}

/** Moves the keyboard between the canvas and a hidden field, without the game's losing focus. */
export function setTyping(isTyping) {
  const leaving = field;
  field = isTyping ? canvas.parentNode.appendChild(makeField()) : undefined;
  if (document.activeElement === (leaving ?? canvas)) (field ?? canvas).focus({ preventScroll: true });
  leaving?.remove();
}

function makeField() {
  const input = Object.assign(document.createElement("input"), { value: FILLER, ariaLabel: "Text for the game" });
  // A phone zooms in on smaller letters.
  input.style = "position: fixed; top: 0; left: 0; width: 1px; opacity: 0; font-size: 16px; pointer-events: none";
  input.autocomplete = input.autocapitalize = "off";
  input.addEventListener("input", (event) => event.isComposing || collect(input));
  input.addEventListener("compositionend", () => collect(input));
  for (const type of ["keydown", "keyup"]) input.addEventListener(type, passOn);
  input.addEventListener("blur", ({ relatedTarget }) => {
    if (relatedTarget !== canvas) canvas.dispatchEvent(new FocusEvent("blur"));
  });
  input.addEventListener("focus", () => canvas.dispatchEvent(new FocusEvent("focus")));
  return input;
}

function collect(input) {
  typed += input.value.startsWith(FILLER) ? input.value.slice(FILLER.length) : `\b${input.value}`;
  input.value = FILLER;
}

/** Gives the game the key, such as Enter or Escape, but not its text a second time. */
function passOn(event) {
  if (event.isComposing) return;
  // The caret stays at the end.
  if (/^(Arrow|Home|Page)/.test(event.key)) event.preventDefault();
  canvas.dispatchEvent(new KeyboardEvent(event.type, { code: event.code, key: "Unidentified", repeat: event.repeat }));
}

export function takeText() {
  const text = typed || undefined;
  typed = "";
  return text;
}

async function read(file, largest) {
  try {
    return { name: file.name, bytes: file.size > largest ? undefined : new Uint8Array(await file.arrayBuffer()) };
  } catch (error) {
    return { name: file.name, failure: error.message };
  }
}

export function takeFile() {
  return opened.shift();
}

export function prefersTouch() {
  return matchMedia("(pointer: coarse)").matches;
}

export function hasBeenUsed() {
  return sawGesture && (navigator.userActivation?.hasBeenActive ?? true);
}

export function isInGesture() {
  return GESTURES.includes(window.event?.type);
}

/** False at least once for each loss, even if the context came back while no frame ran. */
export function hasContext() {
  const isIntact = !contextIsLost && !lossIsUntold;
  lossIsUntold = false;
  return isIntact;
}

export function canFullscreen() {
  return Boolean(document.fullscreenEnabled ?? document.webkitFullscreenEnabled);
}

export function performanceNow() {
  return performance.now();
}

/** winit passes an event on from within its listener, but without its time. */
export function eventTime() {
  return window.event?.timeStamp ?? performance.now();
}

/** When this animation frame began, which is steadier than when its callback runs. */
export function frameTime() {
  return document.timeline.currentTime ?? performance.now();
}

export function onTick(callback) {
  wake = callback;
}

export function setTicking(isTicking) {
  ticker?.terminate();
  ticker = isTicking ? new Worker(`data:text/javascript,${encodeURIComponent(TICKER)}`) : undefined;
  // Each tick asks for the next, so none pile up behind a slow frame.
  ticker?.addEventListener("message", ({ target }) => {
    target.postMessage(0);
    wake();
  });
  ticker?.postMessage(0);
}

/** Puts a message in the canvas's place. */
export function showMessage(text) {
  const message = document.createElement("p");
  message.role = "alert";
  message.textContent = text;
  if (canvas?.isConnected) canvas.replaceWith(message);
  else document.body.append(message);
}

export function offer(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function chooseFile() {
  const input = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  input.dataset.tickwright = "";
  for (const type of ["change", "cancel"]) input.addEventListener(type, () => setTimeout(() => input.remove()));
  document.body.appendChild(input).click();
}

export function copyText(text) {
  navigator.clipboard?.writeText(text).catch(() => copySelection(text)) ?? copySelection(text);
}

/** A page without HTTPS, and a store's frame, may not use `navigator.clipboard`. */
function copySelection(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", fill);
  document.execCommand("copy");
  removeEventListener("copy", fill);
}

export function lockCursor(isLocked) {
  wantsLock = isLocked;
  if (isLocked) askForLock();
  else if (document.pointerLockElement === canvas) document.exitPointerLock();
}

function askForLock() {
  // If this is refused, the next click asks again.
  if (wantsLock && document.pointerLockElement !== canvas) canvas.requestPointerLock?.()?.catch(() => {});
}

/** Whether the player has ended a lock since the last call. The Escape that does so never reaches the page. */
export function hasFreedCursor() {
  const wasLocked = isCursorLocked;
  isCursorLocked = document.pointerLockElement === canvas;
  return wantsLock && wasLocked && !isCursorLocked;
}

const gamepad = (rank) => navigator.getGamepads().filter(Boolean)[rank];

export function gamepadName(rank) {
  return gamepad(rank)?.id ?? "";
}

export function shakeGamepad(rank, strength, duration) {
  const effect = { duration, strongMagnitude: strength, weakMagnitude: strength };
  gamepad(rank)?.vibrationActuator?.playEffect("dual-rumble", effect).catch(() => {});
}
