// The review page's commands. A key and a button with `data-command` run the same function.
import { article, showMore, start, step, toggleLessLikely } from "./article.js";
import * as decisions from "./decisions.js";
import * as edits from "./edits.js";
import * as outbox from "./outbox.js";
import * as pairs from "./pairs.js";
import * as text from "./text.js";

const show = (id) => () => document.getElementById(id).showModal();
const isFinished = () => "finished" in article();

const LOOKING = {
  down: () => pairs.move(1),
  up: () => pairs.move(-1),
  lessLikely: toggleLessLikely,
  more: showMore,
  mentions: text.focusMentions,
  backToPairs: () => pairs.select(pairs.selected),
  list: () => location.assign(document.querySelector("#place a").href),
  keys: show("keys"),
  guidelines: show("guidelines"),
  weights: show("weights"),
};
const CHANGING = {
  accept: () => decisions.decide("accept"),
  therapeutic: () => decisions.decide("therapeutic"),
  reject: () => decisions.decide("reject"),
  unsure: () => decisions.decide("unsure"),
  reason: ({ reason }) => decisions.giveReason(reason),
  note: decisions.writeNote,
  undo: decisions.undo,
  finish: () => (isFinished() ? step("next", "open the next article") : step("done", "finish the article")),
  nothing: () => step("nothing", "mark it as nothing to curate"),
  fullText: () => step("full_text", "mark it as needing the full text"),
  skip: () => step(isFinished() ? "next" : "skip", "skip the article"),
  back: () => step("back", "go back"),
  reopen: () => isFinished() && step("reopen", "reopen the article"),
  addPair: edits.addPair,
  addMention: edits.addMention,
  fixMention: ({ index }) => edits.fixMention(index),
  pmid: edits.givePmid,
};
const RECOVERING = { retry: outbox.retry, discard: outbox.discard, acknowledge: outbox.acknowledge };
const KEYS = {
  j: "down", k: "up", l: "lessLikely", e: "mentions", q: "list", g: "guidelines", w: "weights", "?": "keys",
  a: "accept", t: "therapeutic", r: "reject", u: "unsure", c: "note", z: "undo", "+": "addPair", m: "addMention",
  n: "finish", x: "nothing", f: "fullText", s: "skip", p: "back", o: "reopen", i: "pmid", Escape: "backToPairs",
};

function run(command, details = {}) {
  if (command in RECOVERING) return RECOVERING[command]();
  if (outbox.isAlarmed()) return outbox.insist();
  // Until the page has turned, a key would act on an article or a pair that the curator has not seen.
  if (outbox.tasks.some((task) => task.leaves || task.blocking)) return;
  if (command in LOOKING) LOOKING[command](details);
  else if ("editable" in article()) CHANGING[command](details);
}

function fix(mark) {
  // Of nested mentions, the innermost is the one under the pointer. Its card offers the others.
  const [index] = text.indexesOf(mark).sort((a, b) => text.mentions[a].text.length - text.mentions[b].text.length);
  run("fixMention", { index });
}

document.addEventListener("keydown", (event) => {
  const { target, repeat } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const inList = target.matches(".pair-head, #end");
  const command = KEYS[key] ?? (inList ? { ArrowDown: "down", ArrowUp: "up" }[key] : undefined);
  if (repeat && command !== "down" && command !== "up") {
    // A held key must not judge a row of pairs, nor press the button that a failure has just focused.
    if (key === "Enter" || key === " ") event.preventDefault();
    return;
  }
  if (command) run(command);
  else if (/^[1-9]$/.test(key)) run("reason", { reason: [...pairs.reasons.keys()][key - 1] });
  else if ((key === "Enter" || key === " ") && target.matches("mark[data-mentions]")) fix(target);
  else return;
  event.preventDefault();
});

document.addEventListener("click", (event) => {
  const { target, detail } = event;
  const button = target.closest("button[data-command]");
  const mark = target.closest("mark[data-mentions]");
  if (target.closest("#less-likely > summary")) {
    event.preventDefault();
    return run("lessLikely");
  }
  // After a verdict the next pair's buttons slide under the pointer, so a double click's second half is dropped.
  if (button && (detail < 2 || !(button.dataset.command in CHANGING) || button.dataset.command === "undo")) {
    run(button.dataset.command, button.dataset);
  } else if (mark && getSelection().isCollapsed) fix(mark);
});

start();
