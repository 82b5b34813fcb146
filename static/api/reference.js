const reference = document.getElementById("reference");
SwaggerUIBundle({
  domNode: reference,
  url: reference.dataset.schema,
  validatorUrl: null, // The default is a service on another host.
  defaultModelsExpandDepth: -1,
  deepLinking: false,
});
