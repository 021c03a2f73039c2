// Matches by link. It runs in a network of its own, where 10.0.0.1 and all other addresses are made up.

import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { createHmac } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { skip } from "../../../../xtask/web/browser.mjs";
import * as player from "./player.mjs";

assert.ok(process.env.OWN_NETWORK, "run it with `npm run test:rooms`");

const { SERVER_URL, desktop, photograph, press, scratchFile, start, status } = player;
const open = player.browserAt(1);
const [TANKS, ROOMS] = ["tanks", "tickwright-rooms"].map((name) => path.join(player.TARGET, "debug", name));

/** Fills in the page's form, and sends it. */
async function enter(page, fields = {}) {
  for (const [label, text] of Object.entries(fields)) await page.getByLabel(label).fill(text);
  await page.locator("form button").click();
  return page;
}

async function download(page) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  return file.path();
}

/** A pause and an end take no presses at first. */
const settle = (page) => page.waitForTimeout(1500);

/** The words after the `?` of the link that a host's page shows. */
async function invitation(host) {
  const link = new URL(await host.getByLabel("Send this link").inputValue());
  assert.doesNotMatch(link.search, /room/);
  return { query: link.search.slice(1) + link.hash, code: link.hash.split("=")[1] };
}

/** A headless browser's tabs are always visible. A hidden one has no animation frames. */
function hide(page) {
  return page.evaluate(() => {
    window.requestAnimationFrame = () => 0;
    Object.defineProperty(document, "visibilityState", { value: "hidden", configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  });
}

test("two pages and a bot finish a match, though the server stops and the host's tab is hidden", { skip }, async (t) => {
  const rooms = start(t, ROOMS, "127.0.0.1:0");
  const server = await rooms.says(SERVER_URL);
  const host = await open(t, "game=zero-day");
  await status(host, /^Title/);
  await host.getByRole("link", { name: "Host" }).click();
  await host.getByLabel("Players").selectOption("3");
  await enter(host, { "Your name": "Ann", "Room server": server });
  await status(host, /^LOBBY: ROOM .* 1 ANN HOST/);
  const { query, code } = await invitation(host);

  const guest = await enter(await open(t, query), { "Your name": "<b>Bo" });
  for (const page of [host, guest]) await status(page, /ANN HOST 2 <B>BO/);
  const words = ["--server", server, "--room", code, "--record", scratchFile("bot.replay")];
  const bot = start(t, TANKS, "join", "--bot", "--steps", "1200", "--json", ...words);
  await status(host, /3 PLAYER 3 READY/);
  await press(host, "Enter");
  await hide(host);
  await status(guest, /^Playing/);
  await rooms.kill();
  await guest.keyboard.down("ArrowLeft");

  const { steps, checksum, player: seat } = await bot.result();
  assert.deepEqual([steps, seat, desktop("tanks", "verify", scratchFile("bot.replay")).checksum], [1200, 3, checksum]);
  for (const page of [host, guest]) {
    await status(page, /^MATCH OVER: PLAYER 3 LEFT/);
    const replay = await download(page);
    const verdict = desktop("tanks", "verify", replay);
    assert.ok(verdict.ok && verdict.steps >= 1190, JSON.stringify(verdict));
    const { game, world } = desktop("tickwright", "inspect", replay);
    assert.equal(game, "zero-day");
    assert.equal(world.players.length, 3);
  }
});

test("three pages go from the lobby to a match and back, and reload on the way", { skip }, async (t) => {
  const server = await start(t, ROOMS, "127.0.0.1:0").says(SERVER_URL);
  const ann = await enter(await open(t, `host&server=${server}`), { "Your name": "Ann" });
  await status(ann, /^LOBBY/);
  const { query } = await invitation(ann);
  const bo = await enter(await open(t, query), { "Your name": "Bo" });
  await status(bo, /2 BO/);
  const cy = await enter(await open(t, query));
  const pages = [ann, bo, cy];
  const all = (pattern) => Promise.all(pages.map((page) => status(page, pattern)));
  await all(/1 ANN HOST 2 BO 3 PLAYER 3$/);

  await ann.reload();
  await status(ann, /(?=.*BO)(?=.*PLAYER \d)/);
  await all(/^LOBBY: .* 3 /);
  await press(cy, "Enter", "ArrowDown", "Enter", "C", "y", "Enter", "ArrowDown", "Enter");
  await cy.keyboard.type("hello, <b>all", { delay: 30 });
  await photograph("typing", [cy]);
  await press(cy, "Enter");
  await all(/CY READY.* CY: hello, <b>all$/);
  await photograph("lobby", pages);

  await press(ann, "Enter");
  await all(/^Title/);
  await player.play(bo, 2);
  await press(bo, "Space");
  await all(/^Playing/);
  const reloading = cy.reload();
  await status(ann, /^WAITING: FOR CY/);
  await photograph("waiting", [ann]);
  await reloading;
  await all(/^Playing/);
  await photograph("playing", pages);

  await press(cy, "Escape", "ArrowDown");
  await photograph("menu", [cy]);
  await press(cy, "Enter");
  await all(/^PAUSED: BY CY/);
  await settle(ann);
  await photograph("paused", pages);
  await press(ann, "ArrowDown", "Enter");
  await all(/^MATCH OVER: $/);
  await settle(ann);
  await photograph("over", pages);
  const verdicts = [];
  for (const page of pages) verdicts.push(desktop("tanks", "verify", await download(page)));
  assert.ok(verdicts.every(({ ok, checksum }) => ok && checksum === verdicts[0].checksum), JSON.stringify(verdicts));

  await press(bo, "Enter");
  await status(bo, /^WAITING: FOR THE HOST/);
  await photograph("early", [bo]);
  for (const page of [ann, cy]) await press(page, "Enter");
  await all(/^LOBBY: (?=.*ANN)(?=.*BO)(?=.*CY)/);
  await photograph("back", pages);
  assert.equal(desktop("tanks", "verify", await download(bo)).checksum, verdicts[0].checksum);
});

test("a page joins a desktop by a typed code, plays again, and leaves", { skip }, async (t) => {
  const server = await start(t, ROOMS, "127.0.0.1:0").says(SERVER_URL);
  const bot = start(t, TANKS, "host", "--bot", "--steps", "300", "--matches", "2", "--server", server);
  const code = await bot.says(/\w{4}-\w{4}(?=\n)/);
  const page = await enter(await open(t, "join"), { "Room code": "K7", "Room server": server });
  await page.getByRole("alert").getByText("is not a join code").waitFor();
  await enter(page, { "Room code": code.toLowerCase().replace("-", " ") });
  await status(page, /^MATCH OVER: THE HOST HAS ENDED THE MATCH/);
  await page.keyboard.press("Enter");
  assert.equal((await bot.ended).output.match(/^300 steps/gm).length, 2);
  await status(page, /^MATCH OVER/);
  await settle(page);
  await page.keyboard.press("Escape");
  await page.waitForURL(/\?game=reboot$/);
  await status(page, /^Title/);
});

test("a page explains each failure, and no offer crashes it", { skip }, async (t) => {
  const server = await start(t, ROOMS, "127.0.0.1:0").says(SERVER_URL);
  const page = await enter(await open(t, `room=AAAA-AAAA&server=${server}`));
  await status(page, /^CANNOT JOIN: THERE IS NO ROOM AAAA-AAAA/);

  await status(await enter(await open(t, `host&game=reboot&server=${server}`)), /^LOBBY/);

  const host = "00000000-0000-4000-8000-000000000001";
  const welcome = (urls = []) => ({ Welcome: { host, ice: { urls, user: "", password: "" } } });
  const signal = (data) => ({ Signal: { sender: host, data } });
  const offer = await page.evaluate(async () => {
    const nobody = new RTCPeerConnection();
    nobody.createDataChannel("", { negotiated: true, id: 0 });
    return (await nobody.createOffer()).sdp;
  });
  const candidates = ["{", "7", '{"candidate":"x"}', '{"candidate":"x","sdpMid":"0"}'].map((text) => signal({ IceCandidate: text }));
  let messages;
  // The mock opens and delivers its first message in one task, which a real socket never does.
  await page.routeWebSocket(/mock/, (socket) => ["KeepAlive", ...messages].forEach((message) => socket.send(JSON.stringify(message))));
  for (const [said, cause] of [
    [[null, { Welcome: 7 }, { Refused: "OtherVersion" }], /ANOTHER VERSION/],
    [[{ Refused: "RoomFull" }], /IS FULL/],
    [[], /CANNOT REACH THE ROOM SERVER/],
    [[welcome(["nonsense"])], /WEBRTC HAS FAILED/],
    [[welcome(), signal({ Offer: "nonsense" })], /WEBRTC HAS FAILED/],
    [[welcome(), signal({ Offer: offer }), { PeerLeft: host }], /WENT AWAY/],
    [[welcome(), signal({ Answer: "" }), signal({ Offer: offer }), ...candidates], /NO PATH TO THE HOST/],
  ]) {
    messages = said;
    await page.evaluate(() => sessionStorage.clear());
    await page.goto(new URL("?room=AAAA-AAAA&server=ws://127.0.0.1:1/mock", page.url()).href);
    await status(await enter(page), cause);
  }
});

test("the form offers the server in rooms.txt, or says what is wrong with the file", { skip }, async (t) => {
  const page = await open(t, "");
  const own = `ws://${new URL(page.url()).host}/rooms`;
  let file;
  // Not 404, which the browser would log as an error.
  await page.route("**/rooms.txt", (route) => route.fulfill(file ? { body: file } : { status: 300, body: "Not here" }));
  for (const [body, server, alert] of [
    ["/rooms", own, /^$/],
    ["\ufeff\r\n /rooms/ \r\n\r\n", own, /^$/],
    ["WS://127.0.0.1:1/\n", "ws://127.0.0.1:1", /^$/],
    [undefined, "", /^$/],
    ["Our server\n/rooms\n", "", /rooms.txt: it must hold one address/],
    [Buffer.from("\ufeff/rooms", "utf16le"), "", /rooms.txt: .* UTF-8/],
    ["ws://", "", /rooms.txt: .*URL/],
  ]) {
    file = body;
    await page.goto(new URL("?host", page.url()).href);
    await page.locator("form").waitFor();
    assert.equal(await page.locator("[name=server]").inputValue(), server);
    assert.match(await page.locator("form [role=alert]").textContent(), alert);
  }
});

test("the manual's nginx shares rooms between two servers, and logs no code", { skip }, async (t) => {
  const manual = readFileSync(path.join(player.TARGET, "../docs/reference/rooms.md"), "utf8");
  const [site, shared] = [...manual.matchAll(/```nginx\n([^`]*)/g)].map((block) => block[1]);
  const [log, configuration] = ["nginx.log", "nginx.conf"].map(scratchFile);
  const withoutTls = site.replace("443 ssl", "127.0.0.1:8080").replaceAll(/ssl_certificate.*/g, "");
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${scratchFile(name)};`);
  const http = [...folders, `access_log ${log};`, shared, withoutTls.replace("127.0.0.1:3536/", "rooms/")].join("\n");
  writeFileSync(configuration, `daemon off; master_process off; user root root; pid ${scratchFile("pid")};
    error_log ${log}; error_log stderr notice; events {} http { ${http} }`);
  const servers = ["127.0.0.1:3536", "127.0.0.1:3537"].map((address) => start(t, ROOMS, address));
  await Promise.all(servers.map((server) => server.says(SERVER_URL)));
  await start(t, "nginx", "-e", "stderr", "-c", configuration).says(/getrlimit/);

  const codes = [..."ABCDEFGH"].map((letter) => `K7QM2XR${letter}`);
  const words = (code) => ["--server", "ws://127.0.0.1:8080/rooms", "--room", code, "--bot", "--steps", "10", "--json"];
  const meet = (code) => Promise.all(["host", "join"].map((role) => start(t, TANKS, role, ...words(code)).ended));
  const countMeetings = async () => {
    let meetings = 0;
    for (const code of codes) meetings += Number((await meet(code)).every((peer) => peer.code === 0));
    return meetings;
  };
  assert.equal(await countMeetings(), codes.length);
  await servers[1].kill();
  const left = await countMeetings();
  assert.ok(left > 0 && left < codes.length, `${left} rooms are on the first server`);
  assert.doesNotMatch(readFileSync(log, "utf8"), /K7QM/);
});

/** In a page: does as matchbox does with an answer that takes 7 s, and returns whether it is told of a relay. */
async function gatherLate([source, server]) {
  const { Guard } = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  const guard = new Guard(server.urls, server.username, server.credential);
  guard.enter();
  const connection = new RTCPeerConnection({ iceServers: [server] });
  guard.leave();
  connection.createDataChannel("");
  await connection.setLocalDescription(await connection.createOffer());
  await new Promise((done) => setTimeout(done, 7000));
  const types = [];
  connection.onicecandidate = (event) => types.push(event.candidate?.type);
  guard.close();
  return types.includes("relay");
}

test("networks with no route to each other are told so, and play through the manual's coturn", { skip }, async (t) => {
  // This network and `far` each reach `hub`, which forwards nothing.
  execSync(`set -e; ip netns add hub; ip netns add far
    ip link add name out type veth peer name near netns hub
    ip -n far link add name out type veth peer name far netns hub
    ip address add 198.51.100.2/24 dev out; ip link set out up
    ip -n far address add 203.0.113.2/24 dev out; ip -n far link set out up; ip -n far link set lo up
    ip -n hub address add 198.51.100.1/24 dev near; ip -n hub link set near up
    ip -n hub address add 203.0.113.1/24 dev far; ip -n hub link set far up
    ip -n hub address add 192.0.2.1/32 dev lo; ip -n hub link set lo up
    ip netns exec hub sh -c 'echo 0 >/proc/sys/net/ipv4/ip_forward'
    ip route replace default via 198.51.100.1; ip -n far route add default via 203.0.113.1`);
  const inside = (network, ...words) => start(t, "ip", "netns", "exec", network, ...words);
  const manual = readFileSync(path.join(player.TARGET, "../docs/reference/rooms.md"), "utf8");
  writeFileSync(scratchFile("turn.conf"), manual.match(/```ini\n([^`]*)/)[1]);
  execFileSync("turnserver", ["--version"]);
  // Every relay is renewed within the match, with a nonce that is stale and a login that has expired.
  const hurried = ["--stale-nonce=2", "--max-allocate-lifetime=10"];
  const files = ["-c", scratchFile("turn.conf"), "--log-file=/dev/null", "--no-stdout-log", "--pidfile=", `--userdb=${scratchFile("db")}`];
  const coturn = inside("hub", "turnserver", ...files, ...hurried);
  const serve = (words) => inside("hub", "env", "TICKWRIGHT_TURN_SECRET=SECRET", ROOMS, "192.0.2.1:0", ...words.split(" ")).says(SERVER_URL);
  const bot = (server) => ["--server", server, "--room", "K7QM-2XRD", "--bot", "--steps", "1500", "--json"];

  const stunOnly = await serve("--ice stun:192.0.2.1:3478");
  const lonely = inside("far", TANKS, "host", ...bot(stunOnly));
  const { code, notices } = await start(t, TANKS, "join", ...bot(stunOnly)).ended;
  assert.match(`${code} ${notices}`, /^1 [^]*no path to the host: .* must name a TURN server/);
  await lonely.says(/warning: a guest could not join: there is no path/);

  const relayed = await serve(`${manual.match(/--ice .*/)[0].replaceAll("example.org", "192.0.2.1")} --turn-seconds 10`);
  const host = inside("far", TANKS, "host", "--players", "3", ...bot(relayed));
  const page = await enter(await open(t, `room=K7QM-2XRD&server=${relayed}`));
  await status(page, /FOR 1 MORE PLAYER/);
  const guest = start(t, TANKS, "join", ...bot(relayed));
  assert.equal((await host.result()).checksum, (await guest.result()).checksum);
  await status(page, /^MATCH OVER/);
  assert.ok(desktop("tanks", "verify", await download(page)).ok);

  await t.test("a relay over TCP that answers after the wait for addresses is passed on, unless its login has expired", async () => {
    const guard = readFileSync(path.join(player.TARGET, "../crates/tickwright-net/src/transport/webrtc/guard.js"), "utf8");
    const relays = (expiry) => {
      const username = `${Math.floor(Date.now() / 1000) + expiry}:test`;
      const credential = createHmac("sha1", "SECRET").update(username).digest("base64");
      return page.evaluate(gatherLate, [guard, { urls: ["turn:192.0.2.1:3478?transport=tcp"], username, credential }]);
    };
    coturn.signal("SIGSTOP");
    setTimeout(() => coturn.signal("SIGCONT"), 3500);
    assert.deepEqual(await Promise.all([relays(60), relays(-60)]), [true, false]);
  });
});
