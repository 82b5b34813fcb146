// The article's text: the selected pair's mentions and evidence, mention cards, and selections.
const ORIGINS = { file: "From the file", tagger: "Found by the tagger", linker: "ID proposed by the linker", curator: "Set by a curator" };
const card = document.getElementById("card");
const byId = (id) => document.getElementById(id);
const marks = () => [...document.querySelectorAll("mark[data-mentions]")];
export const indexesOf = (mark) => mark.dataset.mentions.split(" ");

/** By index in the article. */
export let mentions = {};
let hiding;

export function readMentions() {
  mentions = JSON.parse(byId("mentions").textContent);
  hideCard();
  marks().forEach((mark, position) => {
    mark.tabIndex = position ? -1 : 0;
    mark.role = "button";
    const all = indexesOf(mark).map((index) => mentions[index]);
    mark.classList.toggle("unlinked", all.every((mention) => !mention.concepts.length));
    mark.ariaDescription = all.map((m) => `${m.type}: ${m.concepts.map((c) => c.name).join(", ") || "no ID"}`).join("; ");
  });
}

export function spotlight(pair, scroll) {
  const wanted = { Chemical: pair?.dataset.chemical, Disease: pair?.dataset.disease };
  const belongs = (mention) => mention.concepts.some((concept) => concept.id === wanted[mention.type]);
  byId("paper").classList.toggle("spotlit", Boolean(pair));
  for (const mark of marks()) mark.classList.toggle("lit", indexesOf(mark).some((index) => belongs(mentions[index])));

  const evidence = JSON.parse(pair?.dataset.evidence ?? "[]");
  let heaviest;
  for (const span of document.querySelectorAll("#paper [data-start]")) {
    const sentence = evidence.find(([start, end]) => start <= span.dataset.start && span.dataset.start < end);
    span.classList.toggle("evidence", Boolean(sentence));
    if (sentence) span.style.setProperty("--weight", sentence[2] / (evidence[0][2] || 1));
    if (sentence && sentence === evidence[0]) heaviest = span;
  }
  if (scroll) heaviest?.scrollIntoView({ block: "nearest" });
}

function describe(index) {
  const mention = mentions[index];
  const entry = byId("card-mention").content.cloneNode(true);
  entry.querySelector(".eyebrow").textContent = [mention.type, mention.parts.join(" + ") || mention.text].join(" · ");
  entry.querySelector(".origin").textContent = ORIGINS[mention.origin];
  entry.querySelector("button")?.setAttribute("data-index", index);
  const concepts = mention.concepts.map(({ id, name, vocabulary, ctd }) => {
    const line = byId("card-concept").content.cloneNode(true);
    const [toVocabulary, toCtd] = line.querySelectorAll("a");
    line.querySelector("b").textContent = name;
    line.querySelector("code").textContent = id;
    Object.assign(toVocabulary, { href: vocabulary, textContent: id.startsWith("OMIM:") ? "OMIM" : "MeSH" });
    toCtd.href = ctd;
    return line;
  });
  entry.querySelector(".concepts").append(...(concepts.length ? concepts : ["No ID, so it forms no pair."]));
  return entry;
}

export function placeBelow(element, box) {
  element.hidden = false;
  const fits = box.bottom + element.offsetHeight + 50 < innerHeight;
  element.style.top = `${fits ? box.bottom + 6 : Math.max(0, box.top - element.offsetHeight - 6)}px`;
  element.style.left = `${Math.min(box.left, innerWidth - element.offsetWidth - 12)}px`;
}

function showCard(mark) {
  clearTimeout(hiding);
  card.replaceChildren(...indexesOf(mark).map(describe));
  card.anchor = mark;
  placeBelow(card, mark.getBoundingClientRect());
}

export function hideCard() {
  clearTimeout(hiding);
  card.hidden = true;
}

export function focusMentions() {
  (document.querySelector("#paper mark.lit") ?? marks()[0])?.focus();
}

/** The selected words as { start, end, text }, in code points, or null. The DOM counts UTF-16 units. */
export function selectedWords() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0).cloneRange();
  const passage = passages().find((each) => each.contains(range.startContainer));
  if (!passage) return null;
  if (!passage.contains(range.endContainer)) range.setEnd(passage, passage.childNodes.length);
  const before = new Range();
  before.setStart(passage, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const [, space, text] = range.toString().match(/^(\s*)(.*?)\s*$/s);
  return text ? locate(passage, before.toString() + space, text) : null;
}

/** Where typed words first stand, as whole words if they do anywhere. */
export function findWords(words) {
  const literal = words.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  for (const pattern of [`(?<![\\p{L}\\p{N}])${literal}(?![\\p{L}\\p{N}])`, literal]) {
    for (const passage of passages()) {
      const match = literal && new RegExp(pattern, "iu").exec(passage.textContent);
      if (match) return locate(passage, passage.textContent.slice(0, match.index), match[0]);
    }
  }
  return null;
}

const passages = () => [byId("title"), byId("abstract")].filter((each) => each.querySelector("[data-start]"));

function locate(passage, before, text) {
  const start = Number(passage.dataset.offset) + [...before].length;
  return { start, end: start + [...text].length, text };
}

document.addEventListener("mouseover", ({ target, buttons }) => {
  const mark = target.closest("mark[data-mentions]");
  clearTimeout(hiding);
  if (mark && !buttons) hiding = setTimeout(showCard, 180, mark);
  else if (!card.contains(target)) hiding = setTimeout(hideCard, 250);
});
document.addEventListener("mousedown", ({ target }) => card.contains(target) || hideCard());
document.addEventListener("focusin", ({ target }) => {
  if (target.matches("mark[data-mentions]:focus-visible")) showCard(target);
  else if (!card.contains(target)) hideCard();
});
document.addEventListener("scroll", () => {
  if (!card.hidden) placeBelow(card, card.anchor.getBoundingClientRect());
}, true);
document.addEventListener("keydown", (event) => {
  const { target, key, shiftKey } = event;
  let next;
  if (target.matches("mark[data-mentions]")) {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (step) next = marks()[marks().indexOf(target) + step];
    if (key === "Tab" && !shiftKey && !card.hidden) next = card.querySelector("a, button");
  } else if (key === "Tab" && card.contains(target)) {
    // The card sits at the end of the document, but reads as if it followed its mention.
    const stops = [...card.querySelectorAll("a, button")];
    if (shiftKey && target === stops[0]) next = card.anchor;
    if (!shiftKey && target === stops.at(-1)) next = byId("pairs").querySelector("a, button, summary");
  }
  if (!next) return;
  event.preventDefault();
  next.focus();
});
