// The map's page. The words that are open are kept in the URL, so Back undoes a click.

import { asker, url } from "./api.js";
import { html } from "./dom.js";
import { Picture } from "./picture.js";

const TINTS = 8; // as in map.css; further groups are grey
const MOST_OPEN = 30;

const figure = document.getElementById("map");
const { word: centre, model, colour } = figure.dataset;
const status = figure.querySelector(".status");
const picture = new Picture(figure.querySelector("svg"), choose);
const ask = asker("/api/neighbourhood");
let graph;

const opened = () => new URLSearchParams(location.search).getAll("open");
const parameters = (open) => [...Object.entries({ word: centre, model, colour }), ...open.map((w) => ["open", w])];

function choose(word) {
  showLinks(word);
  if (word === centre) return;
  const open = opened().filter((each) => graph.nodes.some((node) => node.word === each));
  const next = open.includes(word) ? open.filter((each) => each !== word) : [...open, word];
  if (next.length > MOST_OPEN) return status.append("The map is full. Fold a word away first.");
  history.pushState(null, "", url("/map", parameters(next)));
  load();
}

function showLinks(word) {
  const link = (text, path, values) => html("a", { href: url(path, values) }, text);
  status.replaceChildren(html("b", {}, word), link("Entry", "/word", { word }));
  if (word === centre) return;
  const { parent } = graph.nodes.find((node) => node.word === word);
  status.append(
    link(`Why near ${parent}?`, "/pair", { word: parent, other: word, model }),
    link("Centre here", "/map", { word, model }),
  );
}

async function load() {
  try {
    const answer = await ask(parameters(opened()));
    if (answer) show(answer);
  } catch (error) {
    status.replaceChildren(`The map could not be loaded. ${error.message}`);
  }
}

function show(answer) {
  // In order of appearance, so that a group keeps its colour as the picture grows.
  const groups = [...new Set(answer.nodes.map((node) => node.group).filter(Boolean))].slice(0, TINTS);
  const open = opened();
  const nodes = answer.nodes.map((node) => ({
    ...node,
    tint: groups.indexOf(node.group),
    isOpen: open.includes(node.word),
  }));
  const legend = groups.map((group, tint) => html("li", { "data-tint": tint }, group));
  if (groups.length && nodes.slice(1).some((node) => node.tint < 0)) {
    legend.push(html("li", { "data-tint": -1 }, "other or unknown"));
  }
  figure.querySelector(".legend").replaceChildren(...legend);
  graph = { nodes, links: answer.links };
  picture.draw(graph);
}

let width = innerWidth; // a phone changes its height while it scrolls
addEventListener("resize", () => {
  if (graph && width !== innerWidth) picture.draw(graph);
  width = innerWidth;
});
addEventListener("popstate", load);
showLinks(centre);
load();
