// The keys of the table in the browser, and the notice of a saved edit.

/** @type {Record<string, string>} */
const KEYS = { h: "hint", b: "back" };
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * The nearest button on the board in one direction.
 * @param {HTMLTableCellElement} cell
 * @param {[number, number]} way
 * @returns {HTMLButtonElement | null}
 */
function buttonBeyond(cell, [down, across]) {
  const row = /** @type {HTMLTableRowElement} */ (cell.parentElement);
  const next = cell.closest("table")?.rows[row.rowIndex + down]?.cells[cell.cellIndex + across];
  return next ? (next.querySelector("button") ?? buttonBeyond(next, [down, across])) : null;
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const cell = document.activeElement?.closest("td");
  const moves = [...document.querySelectorAll(".moves button")];
  if (event.key in KEYS) {
    /** @type {HTMLButtonElement | null} */ (document.querySelector(`button[value="${KEYS[event.key]}"]`))?.click();
  } else if (event.key in ARROWS && cell) {
    event.preventDefault();
    buttonBeyond(cell, ARROWS[event.key])?.focus();
  } else if (event.key in ARROWS && document.activeElement && moves.includes(document.activeElement)) {
    event.preventDefault();
    const [down, across] = ARROWS[event.key];
    /** @type {HTMLButtonElement | undefined} */ (moves[moves.indexOf(document.activeElement) + down + across])?.focus();
  }
});

const hinted = document.getElementById("hint")?.dataset.move;
/** @type {NodeListOf<HTMLButtonElement>} */
const candidates = document.querySelectorAll(hinted ? `button[name="move"][value="${hinted}"]` : 'button[name="move"]');
candidates.forEach((button) => button.classList.toggle("hinted", hinted !== undefined));
/** @type {HTMLButtonElement | null} */
const besideTheNews = hinted ? null : document.querySelector(".board .changed ~ td button");
(besideTheNews ?? candidates[0])?.focus({ preventScroll: true });

/** @returns {Promise<void>} */
async function watch() {
  const notice = /** @type {HTMLElement} */ (document.getElementById("edited"));
  const text = await fetch("edited").then(
    (response) => response.text(),
    () => "The table has closed. Run playtest play again for a new one.",
  );
  /** @type {HTMLElement} */ (notice.querySelector("pre")).textContent = text;
  notice.hidden = text === "";
  setTimeout(watch, 1000);
}
watch();
