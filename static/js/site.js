// What every page shares: menus, dialogs, copying, confirmations, and failures that are never silent.
const root = document.documentElement;
const alarm = document.getElementById("alarm");

document.addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(target) || target.closest("button")) menu.open = false;
  }
  const { open, close, copy, switchTheme } = target.closest("button")?.dataset ?? {};
  if (open) document.getElementById(open).showModal();
  if (close !== undefined) target.closest("dialog").close();
  if (copy) copyText(document.getElementById(copy), target.closest("button"));
  if (switchTheme !== undefined) {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    localStorage.theme = root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  }
});

// A double click must not send a form twice.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")?.type === "submit") event.preventDefault();
});

async function copyText(source, button) {
  getSelection().selectAllChildren(source);
  source.select?.();
  // The clipboard exists only on localhost and behind TLS. Elsewhere the text is left selected.
  await navigator.clipboard?.writeText(source.value ?? source.textContent);
  button.textContent = navigator.clipboard ? "Copied" : "Press Ctrl+C";
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.querySelector(".menu[open]")?.removeAttribute("open");
  if (event.target.closest("input, textarea, select, dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { j: 1, k: -1 }[event.key];
  if (step) {
    const rows = [...document.querySelectorAll("[data-row]")];
    rows[rows.indexOf(document.activeElement) + step]?.focus();
  }
  const control = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!control || event.repeat) return;
  event.preventDefault();
  if (control.matches("input")) control.select();
  else control.click();
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A count must not outlive the input that it was made for.
document.addEventListener("input", ({ target }) => {
  const id = target.form?.dataset.clears;
  if (id) document.getElementById(id).replaceChildren();
});

function raise(message) {
  alarm.firstElementChild.textContent = message;
  alarm.hidden = false;
}
alarm.lastElementChild.addEventListener("click", () => (alarm.hidden = true));
document.addEventListener("htmx:sendError", () => raise("The server can’t be reached. Check your connection, then try again."));
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const said = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain") && xhr.responseText;
  raise(said || `The server refused that (HTTP ${xhr.status}). Reload the page, then try again.`);
});
document.addEventListener("htmx:beforeSwap", (event) => {
  // A session that has run out answers with the sign-in page, which must not land inside a fragment.
  const { pathname } = new URL(event.detail.xhr.responseURL);
  if (pathname !== document.body.dataset.login) return;
  event.preventDefault();
  location.reload();
});
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) alarm.hidden = true;
});
