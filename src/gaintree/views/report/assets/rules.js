// The table of rules: sorted by any column, filtered by text, and drawn a page at a time.

(() => {
  const PAGE = 25;
  const headings = [...byId("rules-table").tHead.rows[0].cells];
  const collator = new Intl.Collator(undefined, { numeric: true });
  let shown = PAGE;

  function ruleRow({ rule, label, rows, confidence }) {
    const numbers = [amountText(rows), percentText(confidence)];
    const cells = numbers.map((text) => element("td", { className: "number" }, text));
    return element("tr", {}, element("td", {}, rule), element("td", {}, classChip(label)), ...cells);
  }

  function draw() {
    const wanted = byId("filter").value.trim().toLowerCase();
    const matches = data.rules.filter(({ rule, label }) =>
      [rule, classes[label].name].some((text) => text.toLowerCase().includes(wanted)),
    );
    byId("rules-table").tBodies[0].replaceChildren(...matches.slice(0, shown).map(ruleRow));
    byId("more-rules").hidden = matches.length <= shown;
    byId("rule-count").textContent =
      (matches.length > shown ? `${amountText(shown)} of ` : "") + counted(matches.length, "rule");
  }

  function sortBy(heading) {
    const { key, first } = heading.dataset;
    const now = heading.getAttribute("aria-sort");
    const order = now === null ? first : now === "ascending" ? "descending" : "ascending";
    const compare = key === "rule" ? collator.compare : (a, b) => a - b;
    data.rules.sort((a, b) => (order === "ascending" ? 1 : -1) * compare(a[key], b[key]));
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", order);
    draw();
  }

  for (const heading of headings) heading.onclick = () => sortBy(heading);
  byId("filter").oninput = draw;
  byId("more-rules").onclick = () => {
    shown *= 4;
    draw();
  };
  draw();
})();
