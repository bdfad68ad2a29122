// The board that the replay and the explanation share.

const element = (id) => document.getElementById(id);

// Adds a child to `parent`, and returns it.
function add(parent, textContent = "", className = "", tag = "div") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent, className }));
}

// Fills `holder` with a board that has numbered rows and columns. Returns its 81 cells.
function addBoard(holder) {
  for (const side of ["columns", "rows"]) {
    const numbers = add(holder, "", side);
    for (let number = 1; number <= 9; number++) add(numbers, number);
  }
  const board = add(holder, "", "board");
  return Array.from({ length: 81 }, () => add(board));
}

// Shows a digit in a cell, or 0 and its candidates. Each candidate has a place of its own, in three rows of three.
function paintCell(view, cell, digit, candidates, className) {
  view.textContent = digit || "";
  view.className = className;
  view.classList.toggle("top", cell >= 27 && cell % 27 < 9);
  view.classList.toggle("left", cell % 9 === 3 || cell % 9 === 6);
  view.classList.toggle("marks", candidates.length > 0);
  if (candidates.length === 0) return;
  for (let mark = 1; mark <= 9; mark++) add(view, candidates.includes(mark) ? mark : "");
}
