// The form: a field for each column that the tree tests, then the path and the prediction.

(() => {
  const LONGEST_MENU = 1000;
  const MOST_SUGGESTIONS = 50;
  const MOST_PATHS = 3;
  const MOST_CLASSES = 5;

  function menu(feature) {
    const options = feature.values.map((text, at) => new Option(text, at + 1));
    const others = [new Option("(missing)", ""), new Option("(another value)", UNSEEN)];
    const control = element("select", {}, others[0], ...options, others[1]);
    return { control, read: () => (control.value ? { code: Number(control.value) } : null) };
  }

  function searchBox(feature, id) {
    const codes = new Map(feature.values.map((text, at) => [text, at + 1]));
    const list = element("datalist", { id: `${id}-values` });
    const control = element("input", { placeholder: "(missing)" });
    control.setAttribute("list", list.id);
    control.onfocus = control.oninput = () => {
      const typed = control.value.toLowerCase();
      const matches = feature.values.filter((text) => text.toLowerCase().includes(typed));
      list.replaceChildren(...matches.slice(0, MOST_SUGGESTIONS).map((text) => new Option(text)));
    };
    byId("row").append(list);
    return { control, read: () => (control.value ? { code: codes.get(control.value.trim()) ?? UNSEEN } : null) };
  }

  function textBox(feature) {
    const example = feature.values[feature.values.length >> 1];
    const control = element("input", { placeholder: example ? `(missing) e.g. ${example}` : "(missing)" });
    // Normalising turns the full-width digits of a Chinese keyboard into plain ones.
    const typed = () => control.value.normalize("NFKC").trim();
    return { control, read: () => (typed() ? READERS[feature.kind](typed()) : null) };
  }

  // Nodes lie level by level, so the columns come in the order that a row meets them.
  const places = [...new Set(nodes.feature)].filter((place) => place !== LEAF);
  const fields = places.map((place) => {
    const feature = features[place];
    const id = `field-${place}`;
    const make = feature.kind !== "category" ? textBox : feature.values.length > LONGEST_MENU ? searchBox : menu;
    const { control, read } = make(feature, id);
    const zone = feature.timezone ? span("muted", ` ${feature.timezone}`) : "";
    const hint = element("small", { id: `${id}-hint`, className: "hint" });
    const box = element("div", {}, element("label", { htmlFor: id }, feature.name, zone), control, hint);
    Object.assign(control, { id, name: feature.name });
    control.setAttribute("aria-describedby", hint.id);
    byId("row").append(box);
    return { place, box, control, hint, read };
  });

  // The values by feature, or null while some field cannot be read.
  function readRow() {
    const row = new Map();
    for (const { place, control, hint, read } of fields) {
      hint.textContent = "";
      try {
        row.set(place, read());
      } catch (error) {
        hint.textContent = error.message;
      }
      control.setAttribute("aria-invalid", !row.has(place));
    }
    return row.size === fields.length ? row : null;
  }

  function whyStopped(node, row) {
    const value = row.get(nodes.feature[node]);
    const cause = value === null ? "is missing" : "has a value that no training row brought here";
    return `${features[nodes.feature[node]].name} ${cause}, so the rows at this point answer.`;
  }

  function pathList(stop, row) {
    const steps = pathTo(stop).map((node) => {
      const blended = node > 0 && branchOf(parentOf[node], row.get(nodes.feature[parentOf[node]])) === BLEND;
      const share = nodes.weight[node] / nodes.weight[parentOf[node]];
      const remark = blended ? span("muted", ` (${percentText(share)} of missing)`) : "";
      const name = span("branch", branchText(node), remark);
      return element("li", {}, name, span("size", counted(nodes.weight[node], "row")), shareBar(countsOf(node)));
    });
    if (nodes.feature[stop] !== LEAF) steps.push(element("li", { className: "muted" }, whyStopped(stop, row)));
    return element("ol", { className: "lines" }, ...steps);
  }

  function paths({ stops, shares }, row) {
    if (stops.length === 1) return [pathList(stops[0], row)];
    const which = stops.length > MOST_PATHS ? ` These are the ${MOST_PATHS} heaviest.` : "";
    const note = `Missing values share this row among ${amountText(stops.length)} paths.${which}`;
    const lists = stops.slice(0, MOST_PATHS).flatMap((stop) => [
      element("h3", {}, `${percentText(shares.get(stop))} of the row → `, classChip(nodes.label[stop])),
      pathList(stop, row),
    ]);
    return [element("p", { className: "muted" }, note), ...lists];
  }

  function chances(probabilities) {
    const possible = [...probabilities.entries()].filter(([, chance]) => chance > 0);
    const likeliest = [...possible].sort((a, b) => b[1] - a[1]).slice(0, MOST_CLASSES);
    const keys = likeliest.map(([label, chance]) => span("", classChip(label), ` ${percentText(chance)}`));
    return [shareBar(possible, percentText), element("p", { className: "keys" }, ...keys)];
  }

  function update() {
    const row = readRow();
    const answer = row && predict(row);
    const asked = new Set(answer ? Array.from(answer.shares.keys(), (node) => nodes.feature[node]) : []);
    for (const { place, box } of fields) box.classList.toggle("asked", asked.has(place));
    byId("prediction").textContent = answer ? classes[answer.label].name : "";
    byId("chances").replaceChildren(...(answer ? chances(answer.probabilities) : ["Correct the marked field."]));
    byId("path").replaceChildren(...(answer ? paths(answer, row) : []));
    return answer;
  }

  byId("row").onsubmit = (event) => event.preventDefault();
  byId("row").oninput = () => {
    const answer = update();
    outline.follow(answer?.shares ?? new Map(), answer?.stops[0] ?? 0);
  };
  update();
})();
