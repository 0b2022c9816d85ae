// The tree, and prediction by the library's own rules.

const data = JSON.parse(document.getElementById("data").textContent);
const { nodes, features, classes } = data;
const { LEAF, NO_CUT, ALL_KNOWN, STOP, BLEND, CLASS_TIE } = data.constants;
// The code of a category that training never saw.
const UNSEEN = -1;

function starts(sizes, first = 0) {
  return sizes.map((size) => (first += size) - size);
}

function range(first, length) {
  return Array.from({ length }, (_, at) => first + at);
}

const firstChild = starts(nodes.n_children, 1);
const firstRoute = starts(nodes.n_routes);
const firstCount = starts(nodes.n_counts);
const parentOf = [null, ...nodes.n_children.flatMap((size, node) => Array(size).fill(node))];

function childrenOf(node) {
  return range(firstChild[node], nodes.n_children[node]);
}

function pathTo(node) {
  const upward = [];
  for (let at = node; at !== null; at = parentOf[at]) upward.push(at);
  return upward.reverse();
}

// The node's [class, weight] pairs.
function countsOf(node) {
  return range(firstCount[node], nodes.n_counts[node]).map((at) => [data.counts.label[at], data.counts.weight[at]]);
}

// The branch that a value takes at a node, or STOP or BLEND.
function branchOf(node, value) {
  const feature = features[nodes.feature[node]];
  const cut = nodes.cut[node];
  if (value === null) return nodes.missing[node];
  if (value.code === UNSEEN) return STOP;
  if (cut === ALL_KNOWN) return 0;
  if (cut === NO_CUT) {
    const route = range(firstRoute[node], nodes.n_routes[node]).find((at) => data.routes.code[at] === value.code);
    return route === undefined ? nodes.other[node] : data.routes.branch[route];
  }
  if (feature.kind === "category") return value.code <= cut ? 0 : 1;
  return isAtMost(value, READERS[feature.kind](feature.values[cut - 1])) ? 0 : 1;
}

// Adds `share` of the node's class probabilities, as `Model.probabilities` works them out.
function addProbabilities(total, node, share) {
  let evenly = 0;
  for (let at = nodes.weight[node] > 0 ? node : parentOf[node]; share > 0; at = parentOf[at]) {
    const borrowed = at === 0 ? 0 : data.smoothing;
    const weight = nodes.weight[at] + borrowed + data.smoothing;
    for (const [label, count] of countsOf(at)) total[label] += (share * count) / weight;
    evenly += (share * data.smoothing) / weight;
    share *= borrowed / weight;
  }
  if (evenly > 0) for (const label of total.keys()) total[label] += evenly / total.length;
}

// `row` maps a feature's place to its value. `shares` says how much of the row reaches each node.
function predict(row) {
  const shares = new Map([[0, 1]]);
  const stops = [];
  const probabilities = classes.map(() => 0);
  for (const [node, share] of shares) {
    const branch = nodes.feature[node] === LEAF ? STOP : branchOf(node, row.get(nodes.feature[node]));
    if (branch === STOP) {
      stops.push(node);
      addProbabilities(probabilities, node, share);
    } else if (branch === BLEND) {
      for (const child of childrenOf(node)) {
        if (nodes.weight[child] > 0) shares.set(child, (share * nodes.weight[child]) / nodes.weight[node]);
      }
    } else {
      shares.set(firstChild[node] + branch, share);
    }
  }
  const highest = probabilities.reduce((a, b) => Math.max(a, b));
  stops.sort((a, b) => shares.get(b) - shares.get(a));
  return { shares, stops, probabilities, label: probabilities.findIndex((p) => p >= highest - CLASS_TIE) };
}
