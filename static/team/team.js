// Keys that act on the focused row, ticking for bulk decisions, MeSH suggestions, and a fresh export's download.
document.addEventListener("keydown", (event) => {
  if (event.target.matches("input:not([type=checkbox]), textarea, select")) return;
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const row = event.target.closest("[data-row]");
  const control = row?.querySelector(`[data-row-key="${CSS.escape(event.key)}"]`);
  if (!control) return;
  event.preventDefault();
  control.click();
  // The next key must land on the next row however slowly the server answers.
  if (event.key !== "z" && row.nextElementSibling?.matches("[data-row]")) row.nextElementSibling.focus();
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
