// The dialogs that change the article: mentions, a missed pair, the PMID.
import { Picker } from "../picker.js";
import { article, refresh, remember } from "./article.js";
import { request } from "./server.js";
import * as text from "./text.js";

const byId = (id) => document.getElementById(id);
const pickers = [...document.querySelectorAll(".picker")].map((element) => new Picker(element));
const [conceptPicker, chemicalPicker, diseasePicker] = pickers;

function conceptsInArticle() {
  const all = Object.values(text.mentions).flatMap(({ type, concepts }) => concepts.map((concept) => ({ ...concept, type })));
  return [...new Map(all.map((concept) => [concept.id, concept])).values()];
}

/** Show a dialog. `save` gets its fields, and may return a selector for the pair to select. */
function open(id, save) {
  const dialog = byId(id);
  const form = dialog.querySelector("form");
  const problem = dialog.querySelector("[role=alert]");
  form.reset();
  problem.hidden = true;
  for (const picker of pickers) picker.nearby = conceptsInArticle();
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = true;
    try {
      const select = await save(Object.fromEntries(new FormData(form, event.submitter)));
      dialog.close();
      refresh({ select, blocking: true });
    } catch (error) {
      Object.assign(problem, { hidden: false, textContent: `Not saved. ${error.message}` });
      if (error.isConflict) refresh();
    }
    form.ariaBusy = false;
  };
  text.hideCard();
  dialog.showModal();
  return form;
}

function openMention(title, mention, save) {
  const { version } = article();
  const form = open("mention", (fields) => {
    if (!conceptPicker.settled && !fields.remove) throw new Error("Choose a concept from the list, or empty its field for none.");
    return save({ ...fields, version });
  });
  const isNew = !mention.type;
  byId("mention-title").textContent = title;
  Object.assign(form.words, { value: mention.text, readOnly: !isNew });
  form.elements.remove.hidden = isNew;
  form.type.value = mention.type ?? "";
  // Any type can be searched for, since a wrong type is one of the faults to fix. The concept sets it.
  conceptPicker.type = "";
  conceptPicker.open(mention.concepts ?? [], mention.text);
  conceptPicker.onchoose = (concept, adding) => {
    if (concept.type) form.type.value = concept.type;
    if (!adding) form.querySelector(".primary").focus();
  };
  for (const radio of form.type) radio.onchange = () => Object.assign(conceptPicker, { type: radio.value }).search();
  form.words.oninput = () => conceptPicker.open([], form.words.value);
  form.words.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    conceptPicker.input.focus();
  };
  if (mention.text) {
    conceptPicker.input.focus();
    conceptPicker.input.select();
  }
}

export function addMention() {
  const selected = text.selectedWords();
  getSelection().removeAllRanges();
  openMention("Add a mention", { text: selected?.text ?? "" }, async (fields) => {
    const words = selected?.text === fields.words ? selected : text.findWords(fields.words);
    if (!words) throw new Error("These words are not in the title or the abstract.");
    await request(`${article().url}mentions/`, { ...fields, start: words.start, end: words.end });
  });
}

export function fixMention(index) {
  openMention("Fix a mention", text.mentions[index], async (fields) => {
    await request(`${article().url}mentions/${index}/`, fields);
  });
}

export function addPair() {
  const form = open("add-pair", async (fields) => {
    if (!(fields.chemical && fields.disease && chemicalPicker.settled && diseasePicker.settled)) throw new Error("Choose a chemical and a disease from the suggestions.");
    const reply = await request(`${article().url}pairs/`, fields);
    const { pair } = JSON.parse(reply.text);
    remember("pair", pair);
    return `#pair-${pair}`;
  });
  Object.assign(chemicalPicker, { type: "Chemical", onchoose: () => diseasePicker.input.focus() }).open([]);
  Object.assign(diseasePicker, { type: "Disease", onchoose: () => form.querySelector(".primary").focus() }).open([]);
}

export function givePmid() {
  if (!document.querySelector("[data-command=pmid]")) return;
  open("pmid", async (fields) => void (await request(`${article().url}pmid/`, fields)));
}

const offer = byId("mark-selection");
function offerToMark() {
  if (text.selectedWords()) text.placeBelow(offer, getSelection().getRangeAt(0).getBoundingClientRect());
  else offer.hidden = true;
}
if (offer) {
  offer.addEventListener("mousedown", (event) => event.preventDefault()); // Keeps the selection.
  document.addEventListener("mouseup", offerToMark);
  for (const name of ["selectionchange", "scroll"]) document.addEventListener(name, () => offer.hidden || offerToMark(), true);
}
