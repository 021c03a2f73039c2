// Host and Join: the form that comes before a match, and the link that invites to it.

const [form, invitation] = ["form", "aside"].map((selector) => document.querySelector(selector));
const link = invitation.querySelector("input");
const copy = invitation.querySelector("button");
// A code follows the #, which a browser sends to no server. Links from earlier releases have it in the query.
const asked = new URLSearchParams(`${location.search}&${location.hash.slice(1)}`);
const VISIT = "tanks-room";

/** The role and the form's answers with which this tab was in the room, if it has been reloaded. */
const visit = lastVisit(asked.get("room"));

/** "host", "join", or nothing for a game at this machine. */
export const role = visit?.role ?? (asked.has("room") || asked.has("join") ? "join" : asked.has("host") ? "host" : undefined);

/** The form's answers, once it is sent. */
export let answers;
let usualServer = "";

function lastVisit(code) {
  try {
    const stored = JSON.parse(sessionStorage.getItem(VISIT));
    return stored && stored.answers.room === code ? stored : undefined;
  } catch {
    // The browser may allow no storage. The form is then shown again.
    return undefined;
  }
}

function keepVisit(stored) {
  try {
    sessionStorage.setItem(VISIT, JSON.stringify(stored));
  } catch {
    // Likewise.
  }
}

/** The room server that the site's owner has named, if any. */
async function namedServer() {
  const file = await fetch("rooms.txt");
  const named = file.ok ? (await file.text()).trim() : "";
  if (/[\s\0]/.test(named)) throw new Error("it must hold one address, such as /rooms, as UTF-8 text");
  return named && new URL(named, location).href.replace(/^http/, "ws").replace(/\/$/, "");
}

function explain(text) {
  form.querySelector("[role=alert]").textContent = `${text}.`;
}

/** Shows the form until `start` accepts its answers. No room server is contacted before that. */
export async function ask(start) {
  try {
    usualServer = await namedServer();
  } catch (error) {
    explain(`Cannot use this site's rooms.txt: ${error.message}`);
  }
  form.querySelector("h1").textContent = role === "host" ? "Host a match" : "Join a match";
  form.querySelector("button").textContent = role === "host" ? "Host" : "Join";
  for (const label of form.querySelectorAll("[data-role]")) if (label.dataset.role !== role) label.remove();
  form.elements.server.value = usualServer;
  for (const field of form.querySelectorAll("[name]")) {
    const value = visit?.answers[field.name] ?? asked.get(field.name);
    if (value && (!field.options || [...field.options].some((option) => option.value === value))) field.value = value;
  }
  document.querySelector(`#${role}`).ariaCurrent = "page";
  form.hidden = false;
  form.querySelector("input:invalid, [name=name]").focus();

  form.onsubmit = (event) => {
    event.preventDefault();
    answers = new FormData(form);
    if (visit) answers.set("room", visit.answers.room);
    try {
      start(answers.get("server"));
      form.hidden = true;
      document.querySelector("canvas").focus();
    } catch (error) {
      explain(error.message ?? error);
    }
  };
  if (visit) form.requestSubmit();
}

/** Makes the link to a room, and lets a reload come back to it. */
export function enter(code) {
  keepVisit({ role, answers: { ...Object.fromEntries(answers), room: code } });
  const address = new URL(`?join#room=${code}`, location);
  const server = answers.get("server").trim();
  if (server !== usualServer) address.searchParams.set("server", server);
  link.value = address;
  // People also copy the address bar.
  history.replaceState(null, "", address);
}

/** Lets a reload keep a name that was changed in the lobby. */
export function rename(name) {
  const stored = lastVisit(new URLSearchParams(location.hash.slice(1)).get("room"));
  if (stored) keepVisit({ ...stored, answers: { ...stored.answers, name } });
}

export function forget() {
  keepVisit(null);
}

export function invite(isShown) {
  invitation.hidden = !isShown;
}

// A link to another room differs only after the #, for which a browser loads nothing.
addEventListener("hashchange", () => location.reload());
link.onfocus = () => link.select();
copy.onclick = async () => {
  try {
    await navigator.clipboard.writeText(link.value);
    copy.textContent = "Copied";
    document.querySelector("canvas").focus();
  } catch {
    // A page without TLS has no clipboard.
    copy.textContent = "Copy it by hand";
    link.focus();
  }
};
