const reference = document.getElementById("reference");
SwaggerUIBundle({
  domNode: reference,
  url: reference.dataset.schema,
  validatorUrl: null, // The default is a service on another host.
  defaultModelsExpandDepth: -1,
  syntaxHighlight: false, // Its colours lack contrast.
});

// Swagger UI leaves its editors without a label.
new MutationObserver(() => {
  for (const editor of reference.querySelectorAll("textarea:not([aria-label])")) {
    editor.setAttribute("aria-label", "Request body");
  }
}).observe(reference, { childList: true, subtree: true });
