const filters = document.getElementById("filters");
const queries = [...document.querySelectorAll(".query")];

function applyFilters() {
  const { text, status, target } = Object.fromEntries(new FormData(filters));
  const offTarget = (element) => target && element.dataset.target !== target;
  for (const query of queries) {
    for (const block of query.querySelectorAll(".case")) {
      const named = block.dataset.label.toLowerCase().includes(text.toLowerCase());
      for (const result of block.querySelectorAll(".result")) {
        const offStatus = status && result.dataset.status !== status;
        result.hidden = Boolean(!named || offStatus || offTarget(result));
      }
      block.hidden = !block.querySelector(".result:not([hidden])");
    }
    for (const sql of query.querySelectorAll(".sql > [data-target]")) {
      sql.hidden = Boolean(offTarget(sql));
    }
    query.hidden = !query.querySelector(".case:not([hidden])");
  }
  const shown = queries.filter((query) => !query.hidden).length;
  filters.querySelector("output").value = `${shown} of ${queries.length} queries`;
}

filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());
applyFilters();
