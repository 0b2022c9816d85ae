// The collapsible tree. Only its open rows exist, in one flat list, so neither size nor depth slows the page.

const outline = (() => {
  const FIRST_ROWS = 40;
  const MOST_ROWS = 1500;
  const BRANCHES_AT_ONCE = 30;
  // How many branches each open node shows.
  const open = new Map();
  let reached = new Map();

  function openLevels(room) {
    open.clear();
    const waiting = [0];
    for (const node of waiting) {
      const size = Math.min(nodes.n_children[node], Math.max(BRANCHES_AT_ONCE, room / 2));
      if (size === 0 || (node !== 0 && waiting.length + size > room)) continue;
      open.set(node, size);
      waiting.push(...childrenOf(node).slice(0, size));
    }
    draw();
  }

  function lineAt(depth, ...children) {
    const line = element("li", {}, ...children);
    line.style.setProperty("--depth", depth);
    return line;
  }

  function button(node, className, change, ...children) {
    const id = `${className}-${node}`;
    const onclick = () => {
      change();
      draw();
      (byId(id) ?? byId(`branch-${node}`)).focus();
    };
    return element("button", { type: "button", id, className, onclick }, ...children);
  }

  function nodeLine(node, depth) {
    const counts = countsOf(node);
    const rows = counted(nodes.weight[node], "row");
    let name, size;
    if (nodes.feature[node] === LEAF) {
      const [, right = 0] = counts.find(([label]) => label === nodes.label[node]) ?? [];
      name = span("branch", branchText(node), span("muted", " → "), classChip(nodes.label[node]));
      size = counts.length ? `${amountText(right)} of ${rows}` : "no rows";
    } else {
      const toggle = () => open.delete(node) || open.set(node, BRANCHES_AT_ONCE);
      const folded = open.has(node) ? "" : span("folded", counted(nodes.leaves[node], "leaf", "leaves"));
      name = button(node, "branch", toggle, branchText(node), folded);
      name.setAttribute("aria-expanded", open.has(node));
      size = rows;
    }
    const line = lineAt(depth, name, span("size", size), shareBar(counts));
    line.classList.toggle("reached", reached.has(node));
    return line;
  }

  function moreLine(node, hidden, depth) {
    const showMore = () => open.set(node, open.get(node) * 4);
    return lineAt(depth, button(node, "more", showMore, counted(hidden, "more branch", "more branches")));
  }

  function draw() {
    const lines = document.createDocumentFragment();
    const pending = [{ node: 0, depth: 0 }];
    while (pending.length) {
      const { node, depth, hidden } = pending.pop();
      lines.append(hidden ? moreLine(node, hidden, depth) : nodeLine(node, depth));
      if (hidden || !open.has(node)) continue;
      const every = childrenOf(node);
      const shown = every.filter((child, at) => at < open.get(node) || reached.get(child) === 1);
      if (shown.length < every.length) pending.push({ node, depth: depth + 1, hidden: every.length - shown.length });
      for (const child of shown.reverse()) pending.push({ node: child, depth: depth + 1 });
    }
    byId("outline").replaceChildren(lines);
  }

  // Marks the nodes that a row reaches, and opens the way to one of them.
  function follow(shares, node) {
    reached = shares;
    for (const above of pathTo(node).slice(0, -1)) open.set(above, open.get(above) ?? BRANCHES_AT_ONCE);
    draw();
  }

  if (parentOf.length > MOST_ROWS) byId("expand").textContent = "Expand the top levels";
  byId("expand").onclick = () => openLevels(MOST_ROWS);
  byId("collapse").onclick = () => openLevels(0);
  openLevels(FIRST_ROWS);
  return { follow };
})();
