// Turning to another article and refreshing this one, without leaving the page.
import { readSteps } from "./decisions.js";
import * as outbox from "./outbox.js";
import * as pairs from "./pairs.js";
import { request } from "./server.js";
import { readMentions, selectedWords } from "./text.js";

const POLL = 700;
const HEARTBEAT = 3 * 60_000;
const byId = (id) => document.getElementById(id);
export const article = () => byId("review").dataset;
let poller;

export function start() {
  prepare();
  const linked = document.querySelector(`.pair[id="pair-${Number(new URLSearchParams(location.search).get("pair"))}"]`) ?? byId(location.hash.slice(1));
  if (linked?.matches(".pair")) pairs.select(linked);
  else pairs.selectFirst();
}

function prepare() {
  readMentions();
  readSteps();
  clearTimeout(poller);
  if ("awaitsScores" in article()) poller = setTimeout(awaitScores, POLL);
}

function swap(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  if (!page.getElementById("review")) return false;
  document.title = page.title;
  for (const id of ["place", "review"]) byId(id).replaceWith(page.getElementById(id));
  return true;
}

/** Finish, skip, go back and the like. It waits its turn behind the decisions. */
export function step(name, label) {
  outbox.add({
    label,
    leaves: true,
    async run() {
      const { address, text } = await request(`${article().url}step/?${article().query}`, { step: name });
      if (!swap(text)) return new Promise(() => location.assign(address));
      if (address.pathname !== location.pathname) history.pushState(null, "", address);
      start();
    },
  });
}

/** Show what the server has now. Unless `select` is a selector for another, the selection stays on its pair. */
export function refresh({ select, blocking } = {}) {
  const task = {
    label: "refresh the article",
    blocking,
    async run() {
      const address = new URL(location);
      // New scores must not fold the selected pair away.
      const isProminent = pairs.selected && !pairs.selected.closest("details");
      if (isProminent && !blocking) address.searchParams.set("pair", pairs.selected.id.replace("pair-", ""));
      const { text } = await request(address);
      // Decisions typed meanwhile were made on the old page, and must be checked against what it showed.
      if (outbox.tasks.some((other) => other.leaves)) return;
      if (outbox.tasks.some((other) => other.pair)) return void outbox.tasks.push(task);
      const dialog = document.querySelector("dialog[open]");
      if (dialog) return dialog.addEventListener("close", () => refresh({ select }), { once: true });
      // New text would drop the words that the curator is selecting for the next mention.
      if (!blocking && selectedWords()) return void setTimeout(refresh, POLL);
      replace(text, select);
    },
  };
  outbox.add(task);
}

function replace(html, select) {
  const wasEmpty = !document.querySelector(".pair");
  const kept = pairs.selected?.id;
  const folded = byId("less-likely")?.open === false && document.querySelector("#less-likely .pair");
  const scrolled = ["paper", "pairs"].map((id) => [id, byId(id).scrollTop]);
  const mention = document.activeElement.dataset.mentions;
  swap(html);
  prepare();
  if (folded) byId("less-likely")?.removeAttribute("open");
  for (const [id, top] of scrolled) byId(id).scrollTop = top;
  if (wasEmpty && !select) pairs.selectFirst();
  else pairs.select(select ? document.querySelector(select) : byId(kept), { scrollText: Boolean(select) });
  if (mention && !select) document.querySelector(`mark[data-mentions="${mention}"]`)?.focus();
}

/** Put something into the address, where the next refresh and a reload both find it. */
export function remember(name, value) {
  const address = new URL(location);
  address.searchParams.set(name, value);
  history.replaceState(null, "", address);
}

/** The less likely pairs are fetched when they are asked for, since most are never looked at. */
export function showMore() {
  const fold = byId("less-likely");
  const known = fold.querySelectorAll(".pair").length;
  remember("pairs", fold.querySelector("[data-pairs]").dataset.pairs);
  refresh({ select: `#less-likely .pair:nth-child(${known + 1})`, blocking: true });
}

export function toggleLessLikely() {
  const fold = byId("less-likely");
  if (!fold) return;
  if (!fold.querySelector(".pair")) return showMore();
  fold.open = !fold.open;
  // A pair that is folded away must not stay the one that the next key judges.
  if (fold.open) pairs.select(fold.querySelector(".pair"));
  else pairs.select(fold.contains(pairs.selected) ? null : pairs.selected);
}

async function awaitScores() {
  const { url } = article();
  const reply = await request(`${url}scores/`).catch(() => ({ status: 202 }));
  if (url !== article().url) return;
  if (reply.status !== 202) return refresh();
  if (reply.text && byId("scoring")) byId("scoring").textContent = reply.text;
  clearTimeout(poller);
  poller = setTimeout(awaitScores, reply.text === "" ? POLL : 5 * POLL);
}

outbox.events.addEventListener("outdated", () => refresh());
outbox.events.addEventListener("change", () => {
  byId("review").ariaBusy = outbox.tasks.some((task) => task.leaves) && !outbox.stalled;
});
addEventListener("popstate", () => location.pathname !== article().url && location.reload());
setInterval(() => {
  // A missed beat only lets the lease run out, which is right for a curator who is gone.
  if ("editable" in article() && !document.hidden) request(`${article().url}heartbeat/`, {}).catch(() => {});
}, HEARTBEAT);
