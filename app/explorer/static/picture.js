// Draw a neighbourhood, and glide from one state of it to the next.

import { set, svg } from "./dom.js";
import { arrange } from "./layout.js";

const GLIDE = matchMedia("(prefers-reduced-motion)").matches ? 1 : 450; // milliseconds
const NODE_HEIGHT = 42;
const ROOM_PER_NODE = 11_000; // square pixels

export class Picture {
  #nodes = new Map(); // by word; they outlast a redrawing, and so does the keyboard's focus
  #links = [];
  #animation;

  constructor(canvas, onChoose) {
    this.canvas = canvas;
    this.onChoose = onChoose;
  }

  /** Each of `graph.nodes` has a `word`, `parent`, `frequency`, `group`, `tint` and `isOpen`. */
  draw(graph) {
    const words = new Set(graph.nodes.map((row) => row.word));
    for (const [word, node] of this.#nodes) {
      if (words.has(word)) continue;
      node.element.remove();
      this.#nodes.delete(word);
    }
    const nodes = graph.nodes.map((row) => this.#updated(row));
    const strongest = Math.max(...graph.links.map((link) => link.score ?? 0));
    this.#links = graph.links.map((row) => this.#link(row, strongest));
    this.canvas.querySelector(".links").replaceChildren(...this.#links.map((link) => link.element));

    const width = Math.max(this.canvas.clientWidth, 200); // a hidden window has none
    const roomOnScreen = innerHeight - (this.canvas.getBoundingClientRect().top + scrollY) - 30;
    const height = Math.max(420, Math.min(roomOnScreen, 720), (nodes.length * ROOM_PER_NODE) / width);
    set(this.canvas, { height });
    arrange(nodes, this.#links, { width, height });
    this.#glide(nodes);
  }

  #updated({ word, parent, frequency, group, tint, isOpen }) {
    const node = this.#nodes.get(word) ?? this.#added(word, frequency, parent === null);
    const [box, text] = [node.element.querySelector("rect"), node.element.querySelector("text")];
    set(node.element, { "data-tint": tint, "aria-label": group ? `${word}, ${group}` : word });
    if (parent !== null) set(node.element, { "aria-expanded": isOpen });
    const width = Math.max(text.getComputedTextLength() + 10, 32);
    set(box, { x: -width / 2, y: -13, width, height: NODE_HEIGHT + 2, rx: 6 });
    return Object.assign(node, { parent: this.#nodes.get(parent), tint, width, height: NODE_HEIGHT });
  }

  #added(word, frequency, isCentre) {
    const radius = isCentre ? 11 : Math.min(4 + 1.5 * Math.log10(1 + frequency), 10);
    const element = svg(
      "g",
      { class: isCentre ? "node centre" : "node", role: "button", tabindex: 0 },
      svg("rect"),
      svg("circle", { r: radius }),
      svg("text", { y: radius + (isCentre ? 20 : 16) }, word),
    );
    const node = { element };
    element.addEventListener("click", () => this.onChoose(word));
    element.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      this.onChoose(word);
    });
    for (const type of ["pointerenter", "focus"]) element.addEventListener(type, () => this.#light(node));
    for (const type of ["pointerleave", "blur"]) element.addEventListener(type, () => this.#light(null));
    this.canvas.querySelector(".nodes").append(element);
    this.#nodes.set(word, node);
    return node;
  }

  #link(row, strongest) {
    const [source, target] = [this.#nodes.get(row.source), this.#nodes.get(row.target)];
    const isBranch = target.parent === source;
    const thickness = 0.75 + 1.75 * (row.score > 0 ? (row.score / strongest) ** 2 : 0);
    const element = svg("line", { class: isBranch ? "branch" : "", "stroke-width": thickness });
    return { source, target, isBranch, element };
  }

  #light(node) {
    for (const { source, target, element } of this.#links) {
      element.classList.toggle("lit", source === node || target === node);
    }
  }

  #glide(nodes) {
    // A new word comes out of its parent.
    for (const node of nodes) node.from = node.shown ?? node.parent?.from ?? { x: node.x, y: node.y };
    const started = performance.now();
    const frame = () => {
      const done = 1 - (1 - Math.min((performance.now() - started) / GLIDE, 1)) ** 3;
      for (const node of nodes) {
        const [x, y] = [node.x, node.y - 8].map((to, at) => {
          const from = at ? node.from.y : node.from.x;
          return from + (to - from) * done;
        });
        node.shown = { x, y };
        set(node.element, { transform: `translate(${x} ${y})` });
      }
      for (const { source, target, element } of this.#links) {
        set(element, { x1: source.shown.x, y1: source.shown.y, x2: target.shown.x, y2: target.shown.y });
      }
      set(this.canvas, { "aria-busy": done < 1 });
      if (done < 1) this.#animation = requestAnimationFrame(frame);
    };
    cancelAnimationFrame(this.#animation);
    frame();
  }
}
