const NINE = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const UNITS = NINE.flatMap((n) => [
  { name: `row ${n + 1}`, cells: NINE.map((i) => 9 * n + i) },
  { name: `column ${n + 1}`, cells: NINE.map((i) => 9 * i + n) },
  { name: `box ${n + 1}`, cells: NINE.map((i) => 27 * Math.floor(n / 3) + 3 * (n % 3) + 9 * Math.floor(i / 3) + (i % 3)) },
]);
const PEERS = Array.from({ length: 81 }, (_, cell) =>
  UNITS.filter((unit) => unit.cells.includes(cell)).flatMap((unit) => unit.cells),
);
const nameOf = (cell) => `r${Math.floor(cell / 9) + 1}c${(cell % 9) + 1}`;

// The digits that fit each blank cell, and none for a filled one.
function candidatesOf(digits) {
  const fitting = (cell) => NINE.map((n) => n + 1).filter((digit) => PEERS[cell].every((peer) => digits[peer] !== digit));
  return digits.map((digit, cell) => (digit ? [] : fitting(cell)));
}

const WHY_GUESS = {
  next: (fitting) => `The last try failed, so the next of the cell's candidates (${fitting}) has its turn.`,
  firstBlank: (fitting) => `It is the first blank cell, and its candidates (${fitting}) are tried in order.`,
  fewest: (fitting) => `No single is left, and no cell has fewer candidates than this one (${fitting}).`,
};

const WHY_RESTART = "No guess has been refuted. The search starts again, from what has failed most.";

// A recorded search that moves a step at a time, in either direction.
class Search {
  count = 0;
  counts = { single: 0, guess: 0, backtrack: 0, restart: 0, solution: 0 };
  // The placements that stand, and what each backtrack so far has taken from them.
  trail = [];
  undone = [];

  constructor(puzzle, trace) {
    this.clues = [...puzzle].map((clue) => Number(clue) || 0);
    this.trace = trace;
  }

  // The step that makes the count `count`.
  stepAt(count) {
    return this.trace.distinct[this.trace.steps[count - 1]];
  }

  seek(count) {
    while (this.count < count) {
      const step = this.stepAt(++this.count);
      this.counts[step.kind] += 1;
      if (step.kind === "backtrack") {
        this.undone.push(this.trail.splice(this.trail.findLastIndex((placed) => placed.kind === "guess")));
      } else if ("cell" in step) {
        this.trail.push(step);
      }
    }
    while (this.count > count) {
      const step = this.stepAt(this.count--);
      this.counts[step.kind] -= 1;
      if (step.kind === "backtrack") this.trail.push(...this.undone.pop());
      else if ("cell" in step) this.trail.pop();
    }
  }

  // What the latest step took back, starting with the guess.
  retracted() {
    return this.stepAt(this.count)?.kind === "backtrack" ? this.undone.at(-1) : [];
  }

  digitsWith(placements) {
    const digits = [...this.clues];
    for (const { cell, digit } of placements) digits[cell] = digit;
    return digits;
  }

  // Why the latest step was taken, and the cells to blame if it was a dead end.
  explain() {
    const step = this.stepAt(this.count);
    if (step?.kind === "guess") return { why: this.explainGuess(), blamed: [] };
    if (step?.kind === "restart" || step?.restarts) return { why: WHY_RESTART, blamed: [] };
    // A search that never has to guess meets its dead end with its last step.
    const isRefuted = this.trace.refuted && this.count === this.trace.steps.length;
    return step?.kind === "backtrack" || isRefuted ? this.explainDeadEnd() : { why: "", blamed: [] };
  }

  // No explanation is longer than these.
  longestExplanations() {
    const fitting = NINE.map((n) => n + 1).join(", ");
    return [WHY_RESTART, ...Object.values(WHY_GUESS).map((why) => why(fitting))];
  }

  explainGuess() {
    const { cell } = this.trail.at(-1);
    const candidates = candidatesOf(this.digitsWith(this.trail.slice(0, -1)));
    const fitting = candidates[cell].join(", ");
    const before = this.stepAt(this.count - 1);
    if (before?.kind === "backtrack" && !before.restarts && this.undone.at(-1)[0].cell === cell) {
      return WHY_GUESS.next(fitting);
    }
    if (this.trace.engine === "slow") return WHY_GUESS.firstBlank(fitting);
    if (candidates.every((others) => others.length === 0 || others.length >= candidates[cell].length)) {
      return WHY_GUESS.fewest(fitting);
    }
    return "No single is left, and this is where most branches have failed so far.";
  }

  explainDeadEnd() {
    if (this.retracted().length > 0 && this.stepAt(this.count - 1).kind === "backtrack") {
      const { cell } = this.undone.at(-2)[0];
      return { why: `Nothing that was tried in ${nameOf(cell)} led to a solution.`, blamed: [cell] };
    }
    const digits = this.digitsWith([...this.trail, ...this.retracted()]);
    const candidates = candidatesOf(digits);
    const cell = digits.findIndex((digit, cell) => !digit && candidates[cell].length === 0);
    if (cell >= 0) return { why: `No digit fits ${nameOf(cell)}.`, blamed: [cell] };
    for (const { name, cells } of UNITS) {
      const hasNoPlace = (n) => cells.every((cell) => digits[cell] !== n + 1 && !candidates[cell].includes(n + 1));
      const missing = NINE.find(hasNoPlace);
      if (missing !== undefined) return { why: `${missing + 1} has no place left in ${name}.`, blamed: cells };
    }
    return { why: "", blamed: [] };
  }
}
