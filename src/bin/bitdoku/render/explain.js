// Shows one step of an explanation at a time, and one link of its chains.

const WHOLE_CHAIN = -1;
const cells = addBoard(element("holder"));
const scrubber = element("scrubber");
const ending = { ...DATA.end, cells: [], place: [], remove: [], links: [] };
const steps = [...DATA.steps, ending];
let stepIndex = 0;
let linkIndex = WHOLE_CHAIN;

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const markOf = ({ cell, digit }) => cells[cell].children[digit - 1];
// Link 4.2 belongs to the inner chain "4.", and link 4 to the outer chain "".
const chainOf = (link) => link.label.replace(/\d+$/, "");

// Where a candidate is, on a grid of 27 by 27 candidates.
function centre({ cell, digit }) {
  const x = 3 * (cell % 9) + ((digit - 1) % 3) + 0.5;
  const y = 3 * Math.floor(cell / 9) + Math.floor((digit - 1) / 3) + 0.5;
  return { x, y };
}

// Draws a slightly bent arrow, so that two along one line do not hide each other.
function drawArrow(source, target, className) {
  const from = centre(source);
  const to = centre(target);
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const along = { x: (to.x - from.x) / length, y: (to.y - from.y) / length };
  const gap = Math.min(0.45, length / 4);
  const bend = 0.1 * length + 0.3;
  const start = `${from.x + gap * along.x} ${from.y + gap * along.y}`;
  const middle = `${(from.x + to.x) / 2 - bend * along.y} ${(from.y + to.y) / 2 + bend * along.x}`;
  const end = `${to.x - gap * along.x} ${to.y - gap * along.y}`;
  const path = element("shafts").appendChild(document.createElementNS(element("arrows").namespaceURI, "path"));
  path.setAttribute("d", `M${start} Q${middle} ${end}`);
  path.setAttribute("class", className);
}

function paintBoard(step) {
  step.board.forEach((content, cell) => {
    const isFilled = typeof content === "number";
    const kind = !isFilled ? "" : DATA.clues[cell] === "." ? "single" : "given";
    paintCell(cells[cell], cell, isFilled ? content : 0, isFilled ? [] : [...content].map(Number), kind);
    cells[cell].classList.toggle("pattern", step.cells.includes(cell));
  });
  for (const candidate of step.place) markOf(candidate).className = "placed";
  for (const candidate of step.remove) markOf(candidate).className = "removed";
}

// Marks the links up to the current one, in its chain and in the chains around that.
function paintChain(links) {
  element("shafts").replaceChildren();
  const current = links[linkIndex];
  const chain = current ? chainOf(current) : "";
  for (const link of current ? links.slice(0, linkIndex + 1) : links) {
    if (!chain.startsWith(chainOf(link))) continue;
    markOf(link).classList.remove("on", "off");
    markOf(link).classList.add(link.holds ? "on" : "off");
    if (chainOf(link) !== chain) continue;
    const age = link === current ? "current" : current ? "earlier" : "";
    for (const source of link.sources) drawArrow(links[source], link, `${link.holds ? "forces" : "denies"} ${age}`);
  }
  if (current) markOf(current).classList.add("current");
}

function showLink(index) {
  const step = steps[stepIndex];
  linkIndex = clamp(index, WHOLE_CHAIN, step.links.length - 1);
  paintBoard(step);
  paintChain(step.links);
  const link = step.links[linkIndex];
  element("link").textContent = link ? `(${link.label}) ${link.words}` : "The whole chain is drawn.";
  if (link?.description) add(element("link"), link.description, "note");
  const list = element("links");
  [...list.children].forEach((item, at) => item.classList.toggle("current", at === linkIndex));
  list.scrollTop = link ? list.children[linkIndex].offsetTop - list.clientHeight / 2 : 0;
}

function showStep(index) {
  stepIndex = clamp(index, 0, steps.length - 1);
  const step = steps[stepIndex];
  scrubber.value = stepIndex;
  const title = `Step ${stepIndex + 1} of ${DATA.steps.length}: ${step.technique}, rated ${step.rating}`;
  element("technique").textContent = step === ending ? "The end" : title;
  element("description").textContent = step.description ?? "";
  element("summary").textContent = step.summary;
  element("walker").hidden = step.links.length === 0;
  element("links").replaceChildren();
  step.links.forEach((link, at) => {
    const item = add(element("links"), `(${link.label}) ${link.words}`, "", "li");
    item.style.marginLeft = `${1.5 * link.depth}em`;
    item.onclick = () => showLink(at);
  });
  showLink(WHOLE_CHAIN);
}

const KEYS = {
  ArrowLeft: () => showStep(stepIndex - 1),
  ArrowRight: () => showStep(stepIndex + 1),
  ArrowUp: () => showLink(linkIndex - 1),
  ArrowDown: () => showLink(linkIndex + 1),
  Home: () => showStep(0),
  End: () => showStep(steps.length),
};
addEventListener("keydown", (event) => {
  if (!(event.key in KEYS) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  KEYS[event.key]();
});
element("back").onclick = KEYS.ArrowLeft;
element("step").onclick = KEYS.ArrowRight;
element("previous").onclick = KEYS.ArrowUp;
element("next").onclick = KEYS.ArrowDown;
scrubber.max = steps.length - 1;
scrubber.oninput = () => showStep(Number(scrubber.value));
// A browser that comes back to the page may have restored the slider, but not the board.
addEventListener("pageshow", () => showStep(stepIndex));
showStep(0);
