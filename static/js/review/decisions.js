// Verdicts, reasons, notes and undo. Each is bound to its pair when the key is pressed.
import * as outbox from "./outbox.js";
import * as pairs from "./pairs.js";
import { request } from "./server.js";

const saving = document.getElementById("saving");
const noteDialog = document.getElementById("note");
/** The pair of each of my standing steps in this article, oldest first. */
let steps = [];

export function readSteps() {
  steps = [...document.querySelectorAll(".record[data-undoable]")]
    .flatMap((record) => record.dataset.undoable.split(" ").filter(Boolean).map((id) => [id, record.closest(".pair").id]))
    .sort(([a], [b]) => a - b)
    .map(([, pair]) => pair);
}

function send(pair, what, action, intent) {
  // The key makes a retry harmless when only the reply was lost.
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const label = `${what} ${pairs.nameOf(pair)}`;
  const { version, decideUrl } = document.getElementById("review").dataset;
  const fields = { action, key, version, prediction: pair.dataset.prediction, ...intent };
  if (action !== "undo") steps.push(pair.id);
  saving.textContent = "Saving…";
  outbox.add({
    label,
    intent: action === "undo" ? { verdict: "" } : intent,
    pair: pair.id,
    async run() {
      const url = decideUrl.replace("0", pair.id.replace("pair-", ""));
      const { text } = await request(url, { ...fields, seen: pairs.record(pair).seen });
      pair.querySelector(".record").outerHTML = text;
      if (outbox.tasks.filter((task) => task.pair).length === 1) saving.textContent = `Saved: ${label}`;
    },
  });
}

export function decide(verdict) {
  const pair = pairs.selected;
  if (!pair) return;
  const before = pairs.intended(pair);
  send(pair, verdict, "decide", { verdict, reason: verdict === before.verdict ? before.reason : "" });
  pairs.moveOn(verdict === "reject" ? pair : null);
}

export function giveReason(reason) {
  if (pairs.rejected && reason) send(pairs.rejected, "the reason for rejecting", "decide", { verdict: "reject", reason });
}

export function undo() {
  const pair = document.getElementById(steps.pop());
  if (!pair) return void (saving.textContent = "There is nothing to undo in this article.");
  send(pair, "undo", "undo");
  pairs.select(pair);
}

export function writeNote() {
  const pair = pairs.selected;
  if (!pair) return;
  const form = noteDialog.querySelector("form");
  noteDialog.querySelector("h2").textContent = pairs.nameOf(pair);
  form.note.value = pairs.intended(pair).note;
  form.note.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    noteDialog.close();
    if (form.note.value !== pairs.intended(pair).note) send(pair, "the note on", "note", { note: form.note.value });
  };
  noteDialog.showModal();
}

outbox.events.addEventListener("change", () => {
  if (outbox.isAlarmed() || (!outbox.tasks.length && saving.textContent === "Saving…")) saving.textContent = "";
});
