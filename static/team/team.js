// Keys that act on the focused row, ticking for bulk decisions, MeSH suggestions, and a fresh export's download.
document.addEventListener("keydown", (event) => {
  if (event.target.matches("input:not([type=checkbox]), textarea, select")) return;
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const row = event.target.closest("[data-row]");
  const control = row?.querySelector(`[data-row-key="${CSS.escape(event.key)}"]`);
  // A row's first verdict brings its Undo button only with the reply.
  if (event.key === "z" && row?.querySelector(SAVING)) return wait(row, "z");
  if (!control) return;
  event.preventDefault();
  control.click();
  // The next key must land on the next row however slowly the server answers.
  if (event.key !== "z" && row.nextElementSibling?.matches("[data-row]")) row.nextElementSibling.focus();
});

// What is pressed while a row is saving is pressed again on the row that the reply brings.
const SAVING = ".verdicts.htmx-request";
const waiting = new Map();

function wait(row, key) {
  const typed = [...row.querySelectorAll(".verdicts :is(.reason, .note)")].map(({ name, value }) => [name, value]);
  waiting.set(row.id, [...(waiting.get(row.id) ?? []), { key, typed }]);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest(`${SAVING} [data-row-key]`);
  if (!button) return;
  event.preventDefault();
  // The second half of a double click is no second decision.
  if (event.detail < 2) wait(button.closest("[data-row]"), button.dataset.rowKey);
}, { capture: true });

document.addEventListener("htmx:afterSettle", ({ target: row }) => {
  const presses = waiting.get(row.id) ?? [];
  waiting.delete(row.id);
  // After a conflict, the curator must see the row before deciding again.
  if (row.querySelector("[role=alert]")) return;
  for (const { key, typed } of presses) {
    for (const [name, value] of typed) row.querySelector(`.verdicts [name=${name}]`).value = value;
    if (row.querySelector(SAVING)) wait(row, key);
    else row.querySelector(`[data-row-key="${key}"]`)?.click();
  }
});

document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (!detail.successful) waiting.delete(target.closest("[data-row]")?.id);
});

// A reason chosen for a pair that is already rejected is saved at once.
document.addEventListener("change", ({ target }) => {
  if (target.matches(".verdicts .reason")) target.form.querySelector(".reject[aria-pressed=true]")?.click();
});

const bulk = document.getElementById("bulk");
if (bulk) {
  const all = bulk.querySelector("[data-tick-all]");
  const boxes = () => [...document.querySelectorAll("[name=pair]")];
  const count = () => {
    const ticked = boxes().filter((box) => box.checked).length;
    all.checked = ticked === boxes().length;
    all.indeterminate = ticked > 0 && !all.checked;
    bulk.querySelector("[data-ticked]").textContent = ticked ? `${ticked} ticked:` : "Tick articles to decide them together";
    for (const control of bulk.querySelectorAll("button, select")) control.disabled = !ticked;
  };
  all.addEventListener("change", () => boxes().forEach((box) => (box.checked = all.checked)));
  document.addEventListener("change", count);
  document.addEventListener("htmx:afterSettle", count);
  addEventListener("pageshow", count);
  count();
}

for (const input of document.querySelectorAll("[data-concepts] input[list]")) {
  let asking;
  input.addEventListener("input", async () => {
    asking?.abort();
    asking = new AbortController();
    const query = new URLSearchParams({ q: input.value, type: input.dataset.type });
    // Without suggestions, the field still takes a typed name.
    const reply = await fetch(`${input.form.dataset.concepts}?${query}`, { signal: asking.signal })
      .then((response) => response.json())
      .catch(() => null);
    if (reply) input.list.replaceChildren(...reply.results.map(({ name }) => new Option("", name)));
  });
}

document.querySelector("[data-download-now]")?.click();
