// The API reference at /docs.

const dark = matchMedia("(prefers-color-scheme: dark)").matches;
document.documentElement.classList.toggle("dark-mode", dark);

SwaggerUIBundle({ url: "openapi.json", dom_id: "#reference", deepLinking: true });
