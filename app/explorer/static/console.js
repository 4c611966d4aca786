// Ctrl+Enter runs the query, and the page says that it is working.

const form = document.querySelector(".editor");
const status = form.querySelector("[role=status]");
const limits = status.textContent;

function showWorking() {
  status.textContent = "Running… A first query also loads the graph, which can take half a minute.";
}

form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    form.requestSubmit();
  }
});
form.addEventListener("submit", showWorking);
for (const link of document.querySelectorAll(".examples a")) link.addEventListener("click", showWorking);
addEventListener("pageshow", () => (status.textContent = limits));
