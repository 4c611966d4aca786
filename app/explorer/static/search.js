// Completion for the search fields, and `/` to reach the first of them.

import { asker } from "./api.js";
import { html, set } from "./dom.js";

function addCompletion(form) {
  const input = form.querySelector("[role=combobox]");
  const list = form.querySelector("[role=listbox]");
  const complete = asker("/api/complete");
  let words = [];
  let active = -1; // the text as typed

  function show(rows) {
    words = rows.map((row) => row.word);
    list.replaceChildren(...rows.map(option));
    list.hidden = rows.length === 0;
    set(input, { "aria-expanded": rows.length > 0 });
    activate(-1);
  }

  function option({ word, frequency }, at) {
    const count = html("small", {}, frequency ? frequency.toLocaleString("en") : "");
    const item = html("li", { role: "option", id: `${list.id}-${at}` }, html("bdi", {}, word), count);
    item.addEventListener("click", () => {
      input.value = word;
      form.requestSubmit();
    });
    return item;
  }

  function activate(at) {
    active = at;
    [...list.children].forEach((item, each) => set(item, { "aria-selected": each === at }));
    set(input, { "aria-activedescendant": list.children[at]?.id ?? "" });
  }

  async function refresh() {
    activate(-1);
    // Without completions, the form still works.
    const rows = await complete({ prefix: input.value, k: 8 }).catch(() => []);
    if (rows) show(input.value.trim() && input === document.activeElement ? rows : []);
  }

  input.addEventListener("input", refresh);
  input.addEventListener("blur", () => show([]));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keep the focus
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step) {
      event.preventDefault();
      const stops = words.length + 1;
      if (list.hidden) refresh();
      else activate(((active + 1 + step + stops) % stops) - 1);
    } else if (event.key === "Enter" && active >= 0) {
      input.value = words[active];
    } else if (event.key === "Escape" && !list.hidden) {
      event.preventDefault();
      show([]);
    }
  });
}

document.querySelectorAll("form.search").forEach(addCompletion);

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("input, textarea")) {
    event.preventDefault();
    document.getElementById("search").focus();
  }
});
