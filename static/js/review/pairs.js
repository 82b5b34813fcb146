// The list of pairs: which one is selected, and how each one's verdict shows.
import * as outbox from "./outbox.js";
import { spotlight } from "./text.js";

const VERDICTS = { accept: "Accepted", therapeutic: "Therapeutic", reject: "Rejected", unsure: "Unsure" };
const OUTCOMES = { held: "accept again to confirm", disputed: "disputed" };
const TEAM_OUTCOMES = { accepted: "Accepted", therapeutic: "Therapeutic", rejected: "Rejected", unsure: "Unsure" };
const [verdictButtons, reasonButtons] = document.getElementById("movable")?.content.children ?? [];
export const reasons = new Map([...(reasonButtons?.children ?? [])].map((b) => [b.dataset.reason, b.lastChild.textContent]));

/** The selected pair, or null at the end of the list, where no verdict can land. */
export let selected = null;
/** The pair that a reason would be for: the one just rejected, else the selected one if it is rejected. */
export let rejected = null;

const all = () => [...document.querySelectorAll(".pair")];
const visible = () => all().filter((pair) => !pair.closest("details:not([open])"));
export const record = (pair) => pair.querySelector(".record").dataset;
export const nameOf = (pair) => pair.querySelector(".names").textContent;
const unsent = (pair) => outbox.tasks.filter((task) => task.pair === pair.id);

/** What the pair will say once the queue is empty. */
export function intended(pair) {
  const { verdict = "", reason = "", note = "" } = record(pair);
  return Object.assign({ verdict, reason, note }, ...unsent(pair).map((task) => task.intent));
}

export function select(pair, { justRejected = null, scrollText = true } = {}) {
  selected?.classList.remove("selected");
  selected?.firstElementChild.setAttribute("aria-expanded", "false");
  selected = pair;
  rejected = justRejected ?? (pair && intended(pair).verdict === "reject" ? pair : null);
  pair?.closest("details")?.setAttribute("open", "");
  pair?.classList.add("selected");
  pair?.firstElementChild.setAttribute("aria-expanded", "true");
  const end = document.getElementById("end");
  end?.classList.toggle("selected", !pair);
  end?.querySelector(".finish").classList.toggle("primary", !pair);
  if (verdictButtons) {
    pair ? pair.querySelector(".pair-links").before(verdictButtons) : verdictButtons.remove();
    if (!rejected) reasonButtons.remove();
    else if (rejected === pair) verdictButtons.after(reasonButtons);
    else rejected.append(reasonButtons);
  }
  paint();
  spotlight(pair, scrollText);
  if (!outbox.isAlarmed()) (pair?.firstElementChild ?? end)?.focus({ preventScroll: true });
  (pair ?? end)?.scrollIntoView({ block: "nearest" });
}

export function selectFirst() {
  const pairs = visible();
  const needsMe = (pair) => !record(pair).verdict || record(pair).outcome === "held";
  select(pairs.find(needsMe) ?? pairs[0] ?? null, { scrollText: false });
}

export function move(step) {
  const stops = [...visible(), ...(document.getElementById("end") ? [null] : [])];
  const stop = stops[stops.indexOf(selected) + step];
  if (stop !== undefined) select(stop);
}

/** Only ever downwards and among the pairs on show, so that a key too many lands nowhere. */
export function moveOn(justRejected) {
  const pairs = visible();
  const next = pairs.slice(pairs.indexOf(selected) + 1).find((pair) => !intended(pair).verdict);
  select(next ?? null, { justRejected });
}

function statusOf(pair) {
  if (unsent(pair).length) return outbox.stalled ? ["failed bad", "Not saved"] : ["pending", "Saving…"];
  const { verdict, reason, note, outcome } = record(pair);
  const team = !verdict && TEAM_OUTCOMES[outcome] && `${TEAM_OUTCOMES[outcome]} by others`;
  const words = [VERDICTS[verdict] ?? team, reasons.get(reason), OUTCOMES[outcome], note && "note"];
  return [outcome in OUTCOMES ? "unsure" : (verdict ?? ""), words.filter(Boolean).join(" · ")];
}

export function paint() {
  for (const pair of all()) {
    const [state, words] = statusOf(pair);
    pair.querySelector(".tick").className = `tick ${state}`;
    Object.assign(pair.querySelector(".status"), { className: `status ${state}`, textContent: words });
  }
  if (!verdictButtons) return;
  for (const button of verdictButtons.children) {
    button.ariaPressed = Boolean(selected) && intended(selected).verdict === button.dataset.command;
  }
  for (const button of reasonButtons.children) {
    button.ariaPressed = Boolean(rejected) && intended(rejected).reason === button.dataset.reason;
  }
  const open = visible().filter((pair) => !intended(pair).verdict).length;
  document.getElementById("judged").textContent = open
    ? `${open} ${open === 1 ? "pair is" : "pairs are"} not judged. Finishing records nothing about ${open === 1 ? "it" : "them"}.`
    : visible().length ? "You have judged every pair on show." : "";
}

outbox.events.addEventListener("change", paint);
outbox.events.addEventListener("resume", () => select(selected));
document.addEventListener("click", ({ target }) => {
  const head = target.closest(".pair-head");
  if (head) select(head.parentElement);
});
