const play = element("play");
const scrubber = element("scrubber");
const longest = Math.max(...DATA.traces.map((trace) => trace.steps.length));
const grouped = (number) => number.toLocaleString("en");

function paint(cells, search, blamed) {
  const last = search.stepAt(search.count);
  const retracted = search.retracted();
  const digits = search.digitsWith([...search.trail, ...retracted]);
  const kinds = search.clues.map((clue) => (clue ? "given" : ""));
  // In a finished grid, a guess has proved as right as a deduction.
  for (const step of search.trail) kinds[step.cell] = last.kind === "solution" ? "single" : step.kind;
  for (const step of retracted) kinds[step.cell] = "backtrack";
  const latest = (retracted[0] ?? last)?.cell;
  const candidates = element("candidates").checked ? candidatesOf(digits) : [];
  cells.forEach((view, cell) => {
    paintCell(view, cell, digits[cell], candidates[cell] ?? [], kinds[cell]);
    view.classList.toggle("latest", cell === latest);
    view.classList.toggle("blamed", blamed.includes(cell));
  });
}

// Keeps room in `holder` for the tallest of `texts`, at any width.
function reserve(holder, texts) {
  for (const text of new Set(texts)) {
    const spacer = holder.appendChild(document.createElement("p"));
    spacer.className = "spacer";
    spacer.dataset.text = text;
  }
}

function tally(count, total, counts) {
  return (
    `step ${grouped(count)} of ${grouped(total)} · singles ${grouped(counts.single)} · ` +
    `guesses ${grouped(counts.guess)} · backtracks ${grouped(counts.backtrack)}`
  );
}

// Adds an engine's panel, and returns the function that shows it after some steps.
function addPanel(trace) {
  const panel = element("panels").appendChild(element("panel").content.firstElementChild.cloneNode(true));
  const part = (selector) => panel.querySelector(selector);
  const search = new Search(DATA.puzzle, trace);
  const slider = part("input");
  const cells = addBoard(part(".numbered"));
  panel.id = part("h2").textContent = trace.engine;
  part(".ending").textContent = trace.ending;
  Object.assign(slider, { max: trace.steps.length, ariaLabel: `Step of ${trace.engine}` });
  slider.oninput = () => jump(Number(slider.value));
  const total = trace.steps.length;
  // Digits are all as wide as each other, so one text stands for all that differ only in them.
  reserve(part(".reasons"), ["the clues", ...trace.distinct.map((step) => step.words.replace(/\d/g, "0"))]);
  reserve(part(".whys"), search.longestExplanations());
  reserve(part(".tallies"), [tally(total, total, { single: total, guess: total, backtrack: total })]);
  return (position) => {
    search.seek(Math.min(position, trace.steps.length));
    const { count, counts } = search;
    const { why, blamed } = search.explain();
    paint(cells, search, blamed);
    slider.value = count;
    part(".reason").textContent = search.stepAt(count)?.words ?? "the clues";
    part(".why").textContent = why;
    part(".counters").textContent = tally(count, total, counts);
  };
}

const panels = DATA.traces.map(addPanel);
let position = 0;
let frame = null;

function go(target) {
  position = Math.max(0, Math.min(longest, target));
  scrubber.value = Math.floor(position);
  panels.forEach((show) => show(Math.floor(position)));
}

function pause() {
  cancelAnimationFrame(frame);
  frame = null;
  play.textContent = "Play";
}

function run(before) {
  frame = requestAnimationFrame(() => {
    const now = performance.now();
    go(position + ((now - before) / 1000) * element("speed").value);
    if (position < longest) run(now);
    else pause();
  });
}

function jump(target) {
  pause();
  go(target);
}

play.onclick = () => {
  if (frame !== null) return pause();
  if (position === longest) go(0);
  play.textContent = "Pause";
  run(performance.now());
};
element("back").onclick = () => jump(Math.floor(position) - 1);
element("step").onclick = () => jump(Math.floor(position) + 1);
element("candidates").onchange = () => go(position);
scrubber.oninput = () => jump(Number(scrubber.value));
scrubber.max = longest;
// A browser that comes back to the page may have restored the controls, but not the boards.
addEventListener("pageshow", () => jump(position));
go(0);
