// Sorts a table by the column that is clicked, and unfolds tables for printing. A page is whole without it.

/**
 * The number that a cell starts with, after any mark of a real difference.
 * @param {string} text
 * @returns {number} NaN if there is none.
 */
function figureIn(text) {
  return parseFloat(text.replace(/^[*\s<>]+/, "").replaceAll(",", ""));
}

/**
 * Cells with no figure come last either way.
 * @param {HTMLTableCellElement} heading
 * @param {HTMLTableSectionElement} body
 */
function sortBy(heading, body) {
  const way = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement?.children ?? []) other.ariaSort = null;
  heading.ariaSort = way === 1 ? "ascending" : "descending";
  /** @type {(row: HTMLTableRowElement) => string} */
  const text = (row) => row.cells[heading.cellIndex].textContent ?? "";
  const rows = [...body.rows].sort((one, other) => {
    if (!heading.classList.contains("figure")) {
      return way * text(one).localeCompare(text(other), "en", { numeric: true });
    }
    const [a, b] = [figureIn(text(one)), figureIn(text(other))];
    return Number(isNaN(a)) - Number(isNaN(b)) || way * (a - b) || 0;
  });
  body.append(...rows);
}

for (const table of document.querySelectorAll("table")) {
  for (const heading of table.tBodies[0].rows.length > 3 ? table.querySelectorAll("th") : []) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortBy(heading, table.tBodies[0]));
    heading.append(button);
  }
}

addEventListener("beforeprint", () => {
  for (const folded of document.querySelectorAll("details")) folded.open = true;
});
