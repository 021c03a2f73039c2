// Loads the games, and joins them to the page's address, links and buttons. The other side is src/web/.

import { answers, ask, enter, forget, invite, rename, role } from "./online.js";

const element = (selector) => document.querySelector(selector);
const [canvas, loading, download, open] = ["canvas", "#loading", "#download", "#open"].map(element);

let isLeaving = false;
let downloadWasClicked = false;
download.onclick = () => {
  downloadWasClicked = true;
  canvas.focus();
};
open.onclick = () => element("input[type=file]").click();
// Keys reach the game only while the canvas has focus, and a click beside it must not take that away.
addEventListener("mousedown", (event) => event.target.closest("a, button, form, input, [role=alert]") ?? event.preventDefault());
element("input[type=file]").addEventListener("cancel", () => canvas.focus());
// The canvas would swallow the key that reloads.
addEventListener("keydown", (event) => event.key === "F5" && event.stopPropagation(), { capture: true });

const page = {
  option: (name) => answers?.get(name) ?? new URLSearchParams(location.search).get(name) ?? undefined,

  isHost: () => role === "host",

  enter,

  invite,

  rename,

  leave() {
    if (isLeaving) return;
    isLeaving = true;
    forget();
    location.assign(`?game=${document.body.dataset.game}`);
  },

  takeDownloadClick() {
    const wasClicked = downloadWasClicked;
    downloadWasClicked = false;
    return wasClicked;
  },

  isReturning: () => performance.getEntriesByType("navigation")[0]?.type === "back_forward",

  /** Makes a reload open the same game. */
  remember(game, players) {
    const address = new URL(location);
    address.searchParams.set("game", game);
    address.searchParams.set("players", players);
    if (players === 1) address.searchParams.delete("players");
    history.replaceState(null, "", address);
    for (const keys of document.querySelectorAll("[data-for]")) keys.hidden = (keys.dataset.for === "one") !== (players === 1);
  },

  show(game, status) {
    document.body.dataset.game = game;
    for (const link of document.querySelectorAll("#games a")) {
      const isShown = link.search === `?game=${game}`;
      link.ariaCurrent = isShown && !role ? "page" : null;
      if (isShown) document.title = link.textContent;
    }
    element("#host").search = `?host&game=${game}`;
    element("#status").value = status;
    download.disabled = false;
    open.disabled = Boolean(role);
  },
};

try {
  const tanks = await import("./tanks.js");
  await tanks.default();
  const start = (server) => tanks.start(page, crypto.getRandomValues(new Uint32Array(1))[0], server);
  await (role ? ask(start) : start());
  loading.remove();
} catch (error) {
  loading.role = "alert";
  loading.textContent = `The game cannot start: ${error.message ?? error}.`;
}
