// Everything that the page sends goes through one queue, in the order typed. A failure stops the queue
// until it is retried or discarded, so nothing overtakes a decision that the server doesn't have.
import { Refusal } from "./server.js";

const failure = document.getElementById("failure");
const [message, retryButton, discardButton, okButton] = failure.children;

/** Tasks are { label, run, pair?, intent?, leaves?, blocking? }. Keys wait for one that leaves or blocks. */
export const tasks = [];
export const events = new EventTarget();
export let stalled = false;
let running = false;

export function add(task) {
  tasks.push(task);
  changed();
  run();
}

async function run() {
  if (running || stalled) return;
  running = true;
  while (tasks.length && !stalled) {
    const task = tasks[0];
    try {
      await task.run();
      tasks.shift();
    } catch (error) {
      if (error instanceof Refusal) refuse(task, error);
      else stall(task, error);
    }
    changed();
  }
  running = false;
}

function stall(task, error) {
  stalled = true;
  // The curator may have stopped expecting the page to turn by the time that a retry succeeds.
  drop((other) => other.leaves && other !== task);
  show(`${task.pair ? "Not saved" : "Failed"}: ${task.label}. ${error.message}`, [retryButton, discardButton]);
}

function refuse(task, error) {
  drop((other) => other === task || other.leaves || (task.pair && other.pair === task.pair));
  const earlier = failure.hidden ? "" : `${message.textContent} `;
  show(`${earlier}${task.pair ? "Not saved" : "Not done"}: ${task.label}. ${error.message}`, [okButton]);
  if (task.pair) events.dispatchEvent(new Event("outdated"));
}

function drop(matches) {
  tasks.splice(0, Infinity, ...tasks.filter((task) => !matches(task)));
}

function show(text, buttons) {
  message.textContent = text;
  for (const button of [retryButton, discardButton, okButton]) button.hidden = !buttons.includes(button);
  failure.hidden = false;
  buttons[0].focus();
}

const changed = () => events.dispatchEvent(new Event("change"));

/** True while a failure is on screen, when no key may add to the queue. */
export const isAlarmed = () => !failure.hidden;

export function insist() {
  failure.animate({ translate: ["-8px", "8px", "-4px", "0"] }, 220);
  failure.querySelector("button:not([hidden])").focus();
}

export function acknowledge() {
  failure.hidden = true;
  stalled = false;
  events.dispatchEvent(new Event("resume"));
  changed();
}

export function retry() {
  acknowledge();
  run();
}

export function discard() {
  const hadDecisions = tasks.splice(0).some((task) => task.pair);
  acknowledge();
  // A request whose reply was lost may have been stored all the same.
  if (hadDecisions) events.dispatchEvent(new Event("outdated"));
}

addEventListener("online", () => stalled && retry());
addEventListener("beforeunload", (event) => {
  if (tasks.some((task) => task.pair)) event.preventDefault();
});
