// The form that comes before the game, and the link that invites to a match. The other side is src/web.rs.

const element = (selector) => document.querySelector(selector);
const [form, link, status] = ["form", "aside input", "#status"].map(element);
// A code follows the #, which a browser sends to no server.
const asked = new URLSearchParams(`${location.search}&${location.hash.slice(1)}`);
const seed = crypto.getRandomValues(new Uint32Array(1))[0];
const VISIT = "shove-room";
let code = asked.get("room") ?? undefined;

/** What this tab remembers through a reload. A browser may allow no storage, and the form is then shown again. */
function visit(latest) {
  try {
    if (latest) sessionStorage.setItem(VISIT, JSON.stringify(latest));
    return JSON.parse(sessionStorage.getItem(VISIT));
  } catch {
    return null;
  }
}

const page = {
  enter(entered) {
    code = entered;
    const address = new URL(`#room=${code}`, location);
    address.searchParams.set("server", form.elements.server.value.trim());
    link.value = address;
    history.replaceState(null, "", address);
    element("aside").hidden = false;
  },

  show(text, hostsLobby, result) {
    status.value = text;
    status.dataset.result = result ?? "";
    // Once a match has begun, another player takes the place of a host who reloads.
    visit({ code, name: form.elements.name.value, isHost: hostsLobby });
  },
};

function start(play) {
  try {
    element("main").hidden = false;
    play();
    form.hidden = true;
    element("canvas").focus();
  } catch (error) {
    element("main").hidden = true;
    element("[role=alert]").textContent = `${error.message ?? error}.`;
  }
}

/** The room server that the site's owner has named for the tank games, if any. */
async function usualServer() {
  const file = await fetch("../games/rooms.txt");
  const named = file.ok ? (await file.text()).trim() : "";
  return named && new URL(named, file.url).href.replace(/^http/, "ws");
}

// The canvas would swallow the key that reloads.
addEventListener("keydown", (event) => event.key === "F5" && event.stopPropagation(), { capture: true });
addEventListener("hashchange", () => location.reload());
link.onfocus = () => link.select();

try {
  const last = code && visit()?.code === code ? visit() : undefined;
  const { name, server } = form.elements;
  if (code) element("#online").textContent = "Join the match";
  const offered = asked.get("server") ?? (await usualServer());
  // A player may have begun to type while the page loads.
  name.value ||= last?.name ?? "";
  server.value ||= offered;
  const shove = await import("./shove.js");
  await shove.default();
  element("#alone").onclick = () => start(() => shove.playAlone(seed));
  form.onsubmit = (event) => {
    event.preventDefault();
    const [isHost, rounds] = [last?.isHost ?? !code, Number(asked.get("rounds")) || 5];
    start(() => shove.playInRoom(page, server.value, code, isHost, name.value, seed, rounds));
  };
  for (const button of form.querySelectorAll("button")) button.disabled = false;
  if (last) form.requestSubmit();
} catch (error) {
  element("[role=alert]").textContent = `The game cannot start: ${error.message ?? error}.`;
}
