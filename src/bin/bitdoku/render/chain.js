// Draws the links of a chain on a board of candidates, which is 27 units wide and high.

const BOARD_UNITS = 27;
// How far an arrow keeps from the middle of a candidate, and its bend from the edge of the board.
const GAP = 0.36;
const MARGIN = 0.3;

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const rowOf = (cell) => Math.floor(cell / 9);
const boxOf = (cell) => 3 * Math.floor(cell / 27) + Math.floor((cell % 9) / 3);
const areInOneUnit = (one, other) => rowOf(one) === rowOf(other) || one % 9 === other % 9 || boxOf(one) === boxOf(other);
const isSupposition = (link) => link.sources.length === 0;
const areInOneCase = (one, other) => one.proves === other.proves && one.case === other.case;

// Whether two links cannot both be right.
function clash(one, other) {
  if (one.cell === other.cell && one.digit === other.digit) return one.holds !== other.holds;
  if (!one.holds || !other.holds) return false;
  return one.cell === other.cell || (one.digit === other.digit && areInOneUnit(one.cell, other.cell));
}

// The links that are taken as right at the link with this index: those of its case so far, after those of the cases
// around it. A link that an inner chain is still proving is not among them.
function standingLinks(links, index) {
  const { proves } = links[index];
  const around = proves === null ? [] : standingLinks(links, proves).slice(0, -1);
  return [...around, ...links.slice(0, index + 1).filter((link) => areInOneCase(link, links[index]))];
}

// Where a candidate is.
function centre({ cell, digit }) {
  const x = 3 * (cell % 9) + ((digit - 1) % 3) + 0.5;
  const y = 3 * rowOf(cell) + Math.floor((digit - 1) / 3) + 0.5;
  return { x, y };
}

// The point that lies `GAP` from `from`, on the way to `to`.
function stepTowards(from, to) {
  const share = GAP / Math.hypot(to.x - from.x, to.y - from.y);
  return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
}

// An arrow bends towards the middle of the board, so that it hides no candidate between its ends and stays inside.
// One between neighbours bends more, which leaves room for a shaft behind its head.
function arrowPath(source, target) {
  const [from, to] = [centre(source), centre(target)];
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const middle = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
  const across = { x: (from.y - to.y) / length, y: (to.x - from.x) / length };
  const inwards = across.x * (BOARD_UNITS / 2 - middle.x) + across.y * (BOARD_UNITS / 2 - middle.y) < 0 ? -1 : 1;
  const bend = inwards * Math.max(0.1 * length + 0.3, 2.2 - 0.7 * length);
  const inside = (value) => clamp(value, MARGIN, BOARD_UNITS - MARGIN);
  const control = { x: inside(middle.x + bend * across.x), y: inside(middle.y + bend * across.y) };
  const [start, end] = [stepTowards(from, control), stepTowards(to, control)];
  return `M${start.x} ${start.y} Q${control.x} ${control.y} ${end.x} ${end.y}`;
}

function drawArrow(source, target, className) {
  if (source.cell === target.cell && source.digit === target.digit) return;
  const path = element("shafts").appendChild(document.createElementNS(element("arrows").namespaceURI, "path"));
  path.setAttribute("d", arrowPath(source, target));
  path.setAttribute("class", className);
}

// Marks the links that stand at the one with this index, and draws the arrows of its case. `markOf` finds a
// candidate's element. While `isWalking`, that link stands out.
function paintChain(links, index, isWalking, markOf) {
  const last = links[index];
  const standing = standingLinks(links, index);
  standing.forEach((link, at) => {
    const { classList } = markOf(link);
    const clashes = standing.slice(0, at).some((earlier) => clash(earlier, link));
    classList.add(clashes ? "clash" : link.holds ? "on" : "off");
    if (isSupposition(link)) classList.add("supposed");
    if (!areInOneCase(link, last)) return;
    const age = !isWalking ? "" : link === last ? "current" : "earlier";
    for (const source of link.sources) drawArrow(links[source], link, `${link.holds ? "forces" : "denies"} ${age}`);
  });
  if (isWalking) markOf(last).classList.add("current");
}
