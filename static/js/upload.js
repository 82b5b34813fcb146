// Files go up as soon as they are dropped or chosen, with progress.
const form = document.querySelector("form.upload");
const input = form.querySelector("input[type=file]");
const zone = form.querySelector(".dropzone");
const sending = form.querySelector(".sending");
const [bar, status] = sending.children;
const MOST_FILES = 100; // Django's DATA_UPLOAD_MAX_NUMBER_FILES
const megabytes = (bytes) => `${(bytes / 2 ** 20).toLocaleString("en", { maximumFractionDigits: 1 })} MB`;
let started;

function send() {
  const files = [...input.files];
  const size = files.reduce((sum, file) => sum + file.size, 0);
  input.setCustomValidity("");
  if (!files.length) return;
  if (files.length > MOST_FILES) input.setCustomValidity(`Choose at most ${MOST_FILES} files at a time.`);
  if (size > form.dataset.limit) {
    input.setCustomValidity(`That is ${megabytes(size)}; the limit is ${megabytes(form.dataset.limit)}. Gzip or split it.`);
  }
  if (!input.reportValidity()) return;
  started = performance.now();
  sending.hidden = false;
  status.textContent = `Uploading ${megabytes(size)}`;
  htmx.trigger(form, "chosen");
}

input.addEventListener("change", send);
// The whole page takes a drop, because a near miss would make the browser open the file instead.
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  zone.classList.add("over");
});
document.addEventListener("dragleave", () => zone.classList.remove("over"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  zone.classList.remove("over");
  if (!sending.hidden) return;
  input.files = event.dataTransfer.files;
  send();
});
form.addEventListener("htmx:xhr:progress", ({ detail: { loaded, total } }) => {
  if (!total) return;
  const rate = loaded / ((performance.now() - started) / 1000);
  bar.value = loaded / total;
  status.textContent = loaded < total
    ? `${megabytes(loaded)} of ${megabytes(total)} · ${megabytes(rate)} a second · about ${Math.ceil((total - loaded) / rate)} s left`
    : "Storing…";
});
form.addEventListener("htmx:afterRequest", () => {
  sending.hidden = true;
  form.reset();
});
