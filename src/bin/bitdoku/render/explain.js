// Shows one step of an explanation at a time, and one link of its chains.

const WHOLE_CHAIN = -1;
const cells = addBoard(element("holder"));
const scrubber = element("scrubber");
const ending = { ...DATA.end, cells: [], place: [], remove: [], links: [] };
const steps = [...DATA.steps, ending];
let stepIndex = 0;
let linkIndex = WHOLE_CHAIN;

const markOf = ({ cell, digit }) => cells[cell].children[digit - 1];
// How many cases there are in the chains that prove the same thing as a link does.
const caseCount = (links, { proves }) => 1 + links.findLast((link) => link.proves === proves).case;

function kindOf(cell, digit) {
  if (DATA.clues[cell] === digit) return "given";
  return DATA.entered[cell] === digit ? "entry" : "single";
}

function paintBoard(step) {
  step.board.forEach((content, cell) => {
    if (typeof content === "number") paintCell(cells[cell], cell, content, [], kindOf(cell, content));
    else paintCell(cells[cell], cell, 0, [...content].map(Number), "");
    cells[cell].classList.toggle("pattern", step.cells.includes(cell));
    cells[cell].classList.toggle("blamed", step.wrong?.includes(cell) ?? false);
  });
  element("shafts").replaceChildren();
}

// Marks what a step does. A supposition stays drawn as one, although the step may remove it.
function paintEffect(step) {
  for (const [candidates, effect] of [[step.place, "placed"], [step.remove, "removed"]]) {
    for (const mark of candidates.map(markOf).filter((mark) => !mark.classList.contains("supposed"))) {
      mark.className = effect;
    }
  }
}

function showLink(index) {
  const step = steps[stepIndex];
  linkIndex = clamp(index, WHOLE_CHAIN, step.links.length - 1);
  const link = step.links[linkIndex];
  paintBoard(step);
  if (link) {
    paintChain(step.links, linkIndex, true, markOf);
    element("link").textContent = `(${link.label}) ${link.words}`;
    if (link.description) add(element("link"), link.description, "note");
  } else if (step.links.length > 0) {
    paintChain(step.links, step.links.findLastIndex((link) => areInOneCase(link, step.links[0])), false, markOf);
    const cases = caseCount(step.links, step.links[0]);
    element("link").textContent = cases > 1 ? `The first of ${cases} cases is drawn.` : "The whole chain is drawn.";
  }
  if (!link) paintEffect(step);
  element("links").querySelectorAll("li").forEach((item, at) => item.classList.toggle("current", at === linkIndex));
}

function listLinks(links) {
  element("links").replaceChildren();
  links.forEach((link, at) => {
    const item = add(element("links"), `(${link.label}) ${link.words}`, "", "li");
    const cases = caseCount(links, link);
    if (isSupposition(link) && cases > 1) item.dataset.case = `Case ${link.case + 1} of ${cases}`;
    item.style.marginLeft = `${1.5 * link.depth}em`;
    item.onclick = () => {
      showLink(at);
      element("holder").scrollIntoView({ block: "nearest" });
    };
  });
}

function showStep(index) {
  stepIndex = clamp(index, 0, steps.length - 1);
  const step = steps[stepIndex];
  scrubber.value = stepIndex;
  const title = `Step ${stepIndex + 1} of ${DATA.steps.length}: ${step.technique}, rated ${step.rating}`;
  element("technique").textContent = step !== ending ? title : DATA.steps.length > 0 ? "The end" : "There are no steps";
  element("description").textContent = step.description ?? "";
  element("summary").textContent = step.summary;
  element("walker").hidden = step.links.length === 0;
  listLinks(step.links);
  showLink(WHOLE_CHAIN);
}

// Shows a step, and keeps it in the address.
function goTo(index) {
  showStep(index);
  history.replaceState(null, "", `#step-${stepIndex + 1}`);
}

const showStepOfAddress = () => showStep(Number(location.hash.match(/^#step-(\d+)$/)?.[1] ?? 1) - 1);
const ratings = DATA.steps.map((step) => Number(step.rating));

const KEYS = {
  ArrowLeft: () => goTo(stepIndex - 1),
  ArrowRight: () => goTo(stepIndex + 1),
  ArrowUp: () => showLink(linkIndex - 1),
  ArrowDown: () => showLink(linkIndex + 1),
  Home: () => goTo(0),
  End: () => goTo(steps.length),
  h: () => goTo(ratings.indexOf(Math.max(...ratings))),
  H: () => KEYS.h(),
};
addEventListener("keydown", (event) => {
  if (!(event.key in KEYS) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  KEYS[event.key]();
});
element("back").onclick = KEYS.ArrowLeft;
element("step").onclick = KEYS.ArrowRight;
element("hardest").onclick = KEYS.h;
element("previous").onclick = KEYS.ArrowUp;
element("next").onclick = KEYS.ArrowDown;
element("entries").hidden = DATA.entered.every((digit, cell) => digit === DATA.clues[cell]);
scrubber.max = steps.length - 1;
scrubber.oninput = () => goTo(Number(scrubber.value));
addEventListener("hashchange", showStepOfAddress);
// A browser that comes back to the page may have restored the slider, but not the board.
addEventListener("pageshow", showStepOfAddress);
showStepOfAddress();
