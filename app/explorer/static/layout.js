// Where the words of a picture go. Nothing is random, so one URL always gives one picture.

const ROUNDS = 300;
const GAP = 6;

/**
 * Give each node an x and a y within the frame, so that linked nodes are close and no two overlap.
 * Nodes have a `width`, a `height` and a `parent`, which the first lacks.
 */
export function arrange(nodes, links, frame) {
  seed(nodes);
  for (let round = 0; round < ROUNDS; round++) settle(nodes, links, 1 - round / ROUNDS);
  stretch(nodes, frame);
  for (let round = 0; round < ROUNDS && separate(nodes, frame); round++);
}

/** Children start in a ring around the centre, by group, or in a fan on their parent's far side. */
function seed(nodes) {
  Object.assign(nodes[0], { x: 0, y: 0 });
  for (const parent of nodes) {
    const children = nodes.filter((node) => node.parent === parent).sort((a, b) => a.tint - b.tint);
    const outward = Math.atan2(parent.y, parent.x);
    const spread = parent.parent ? Math.PI : 2 * Math.PI;
    children.forEach((child, at) => {
      const angle = outward + spread * ((at + 0.5) / children.length - 0.5);
      child.x = parent.x + Math.cos(angle);
      child.y = parent.y + Math.sin(angle);
    });
  }
}

/** One step in which all nodes repel each other, and links pull. */
function settle(nodes, links, heat) {
  for (const node of nodes) Object.assign(node, { dx: -0.25 * node.x, dy: -0.25 * node.y });
  const push = (a, b, strength) => {
    const [x, y] = [b.x - a.x, b.y - a.y];
    const force = strength(Math.hypot(x, y) + 0.01);
    [a.dx, a.dy, b.dx, b.dy] = [a.dx - x * force, a.dy - y * force, b.dx + x * force, b.dy + y * force];
  };
  eachPair(nodes, (a, b) => push(a, b, (distance) => 0.2 / distance ** 2.5));
  for (const { source, target, isBranch } of links) {
    push(source, target, (distance) => (isBranch ? 0.7 / distance - 1 : -0.25));
  }
  for (const node of nodes) {
    const step = (0.1 * heat) / Math.max(1, Math.hypot(node.dx, node.dy));
    node.x += node.dx * step;
    node.y += node.dy * step;
  }
}

/** Turn the picture so that its long side lies along the frame's, and fill the frame. */
function stretch(nodes, frame) {
  const mean = (of) => nodes.reduce((sum, node) => sum + of(node), 0) / nodes.length;
  const [middleX, middleY] = [mean((node) => node.x), mean((node) => node.y)];
  const skew = mean((node) => 2 * (node.x - middleX) * (node.y - middleY));
  const flatness = mean((node) => (node.x - middleX) ** 2 - (node.y - middleY) ** 2);
  const turn = Math.atan2(skew, flatness) / 2 + (frame.height > frame.width ? Math.PI / 2 : 0);
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  for (const node of nodes) [node.x, node.y] = [node.x * cos + node.y * sin, node.y * cos - node.x * sin];
  for (const [axis, size] of [["x", frame.width], ["y", frame.height]]) {
    const values = nodes.map((node) => node[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    for (const node of nodes) {
      node[axis] = size * (0.5 + (0.84 * (node[axis] - (least + most) / 2)) / Math.max(most - least, 1));
    }
  }
}

/** Nudge overlapping nodes apart and into the frame, and say whether any overlapped. */
function separate(nodes, frame) {
  let overlapped = false;
  eachPair(nodes, (a, b) => {
    const x = (a.width + b.width) / 2 + GAP - Math.abs(a.x - b.x);
    const y = (a.height + b.height) / 2 + GAP - Math.abs(a.y - b.y);
    if (x <= 0 || y <= 0) return;
    overlapped = true;
    const [axis, overlap] = x < y ? ["x", x] : ["y", y];
    const shift = (a[axis] < b[axis] ? -1 : 1) * (overlap / 2 + 0.5);
    a[axis] += shift;
    b[axis] -= shift;
  });
  const within = (value, own, size) => Math.max(own / 2 + GAP, Math.min(size - own / 2 - GAP, value));
  for (const node of nodes) {
    node.x = within(node.x, node.width, frame.width);
    node.y = within(node.y, node.height, frame.height);
  }
  return overlapped;
}

function eachPair(nodes, visit) {
  for (let a = 0; a < nodes.length; a++) for (let b = 0; b < a; b++) visit(nodes[a], nodes[b]);
}
