"use strict";
// Adds filtering and sorting to a page that is whole without it.

const pageSize = 100;
document.documentElement.classList.add("scripted");

document.addEventListener("DOMContentLoaded", () => {
  const table = document.getElementById("table");
  if (table) setUpTable(table);
  document.documentElement.classList.add("ready");

  // A tile of the map opens its folder or file in the list below.
  for (const tile of document.querySelectorAll(".map a")) {
    tile.addEventListener("click", (event) => {
      event.preventDefault();
      const spot = document.querySelector(tile.getAttribute("href"));
      for (let around = spot; around; around = around.parentElement.closest("details")) around.open = true;
      spot.firstElementChild.focus({ preventScroll: true });
      spot.scrollIntoView({ block: "nearest" });
    });
  }
});

function setUpTable(table) {
  const form = document.getElementById("filters");
  const query = document.getElementById("query");
  const more = document.getElementById("more");
  const heads = [...table.querySelectorAll("th[data-column]")];
  const rows = [...table.tBodies[0].rows].map((element) => {
    const row = { element, text: [...element.cells].map((cell) => cell.textContent).join(" ").toLowerCase() };
    for (const head of heads) row[head.dataset.column] = element.cells[head.cellIndex].textContent;
    return row;
  });
  let limit = pageSize;

  function show() {
    const words = query.value.toLowerCase().split(/\s+/);
    const chosen = [...form.querySelectorAll("select")].filter((select) => select.value);
    const found = rows.filter((row) =>
      words.every((word) => row.text.includes(word)) &&
      chosen.every((select) => row[select.dataset.column] === select.value));
    const shown = found.slice(0, limit);
    table.tBodies[0].replaceChildren(...shown.map((row) => row.element));
    more.hidden = shown.length === found.length;
    const count = (list) => list.length.toLocaleString("en");
    document.getElementById("shown").textContent =
      `${count(found)} of ${count(rows)} match` + (more.hidden ? "." : `; the first ${count(shown)} are shown.`);
  }

  function filter() {
    limit = pageSize;
    show();
  }

  function sortBy(head) {
    const ascending = head.getAttribute("aria-sort") !== "ascending";
    for (const other of heads) other.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", ascending ? "ascending" : "descending");
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    const column = head.dataset.column;
    // Empty cells go last either way.
    rows.sort((a, b) => !a[column] - !b[column] || (ascending ? 1 : -1) * compare(a[column], b[column]));
    show();
  }

  for (const head of heads) {
    const button = document.createElement("button");
    button.append(...head.childNodes);
    button.addEventListener("click", () => sortBy(head));
    head.append(button);
  }
  for (const link of document.querySelectorAll("[data-find]")) {
    link.addEventListener("click", () => {
      form.reset();
      query.value = link.dataset.find;
      filter();
    });
  }
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", () => {
    limit += 4 * pageSize;
    show();
  });
  show();
}
