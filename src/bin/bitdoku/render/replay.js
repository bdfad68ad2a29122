const element = (id) => document.getElementById(id);
const [play, scrubber] = [element("play"), element("scrubber")];
const longest = Math.max(...DATA.traces.map((trace) => trace.steps.length));
const grouped = (number) => number.toLocaleString("en");

// The placements that stand after `count` steps, with the guess that the last step took back, if it did.
function replay(trace, count) {
  const state = { trail: [], counts: { single: 0, guess: 0, backtrack: 0, solution: 0 } };
  for (const number of trace.steps.slice(0, count)) {
    const step = (state.last = trace.distinct[number]);
    state.counts[step.kind] += 1;
    state.retracted = null;
    if (step.kind === "backtrack") {
      state.retracted = state.trail.splice(state.trail.findLastIndex((placed) => placed.kind === "guess"))[0];
    } else if (step.kind !== "solution") {
      state.trail.push(step);
    }
  }
  return state;
}

// Adds an engine's panel, and returns the function that shows it after some steps.
function addPanel(trace) {
  const panel = element("panels").appendChild(element("panel").content.firstElementChild.cloneNode(true));
  const part = (selector) => panel.querySelector(selector);
  panel.id = part("h2").textContent = trace.engine;
  const cells = [...DATA.puzzle].map(() => part(".board").appendChild(document.createElement("div")));
  const paint = (cell, digit, kind) => {
    const edges = `${cell >= 27 && cell % 27 < 9 ? "top" : ""} ${cell % 9 === 3 || cell % 9 === 6 ? "left" : ""}`;
    Object.assign(cells[cell], { textContent: digit, className: `${kind} ${edges}` });
  };
  return (position) => {
    const count = Math.min(position, trace.steps.length);
    const { trail, counts, last, retracted } = replay(trace, count);
    [...DATA.puzzle].forEach((clue, cell) => paint(cell, clue === "." ? "" : clue, clue === "." ? "" : "given"));
    trail.forEach((step) => paint(step.cell, step.digit, step === last ? `${step.kind} latest` : step.kind));
    if (retracted) paint(retracted.cell, retracted.digit, "backtrack latest");
    part(".reason").textContent = last?.words ?? "the clues";
    part(".counters").textContent =
      `step ${grouped(count)} of ${grouped(trace.steps.length)} · singles ${grouped(counts.single)} · ` +
      `guesses ${grouped(counts.guess)} · backtracks ${grouped(counts.backtrack)}`;
    part(".ending").textContent = trace.cut || count === trace.steps.length ? trace.ending : "";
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
scrubber.oninput = () => jump(Number(scrubber.value));
scrubber.max = longest;
go(0);
