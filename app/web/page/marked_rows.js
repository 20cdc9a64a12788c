// Keeps the marked row of each truth table in view. Each table scrolls in a box of its own.

/** @param {Element} table */
export function revealMarkedRow(table) {
  const box = table.parentElement;
  const row = table.querySelector("[aria-current]")?.getBoundingClientRect();
  const headings = table.querySelector("th")?.getBoundingClientRect();
  if (!box || !row || !headings) return;
  const bottom = box.getBoundingClientRect().top + box.clientHeight;
  if (row.top < headings.bottom || row.bottom > bottom) {
    box.scrollTop += (row.top + row.bottom - headings.bottom - bottom) / 2;
  }
}

/**
 * A hidden table cannot be scrolled, so that is done whenever the view opens or changes its size.
 * @param {Element} view
 */
export function revealOnResize(view) {
  new ResizeObserver(() => view.querySelectorAll("table").forEach(revealMarkedRow)).observe(view);
}
