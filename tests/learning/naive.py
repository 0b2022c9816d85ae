"""ID3 as the textbooks write it, slowly and with no code in common with the library."""

import math
from collections import Counter

TIE = 1e-10


def totals(rows):
    found = Counter()
    for _, label, weight in rows:
        found[label] += weight
    return found


def entropy(weights):
    return -sum(w / sum(weights) * math.log2(w / sum(weights)) for w in weights)


def gini(weights):
    return 1 - sum((w / sum(weights)) ** 2 for w in weights)


def score(rows, parts, criterion):
    impurity = gini if criterion == "gini" else entropy
    sizes = [totals(part).total() for part in parts]
    after = sum(size * impurity(totals(part).values()) for size, part in zip(sizes, parts, strict=True))
    gain = impurity(totals(rows).values()) - after / sum(sizes)
    return gain, gain / entropy(sizes) if criterion == "gain_ratio" else gain


def partitions(rows, column, is_numeric):
    known = sorted({row[0][column] for row in rows} - {None})
    missing = [row for row in rows if row[0][column] is None]
    if is_numeric and len(known) > 1:
        present = [row for row in rows if row[0][column] is not None]
        ways = [
            [[r for r in present if r[0][column] <= cut], [r for r in present if r[0][column] > cut]]
            for cut in known[:-1]
        ]
    else:
        ways = [[[row for row in rows if row[0][column] == value] for value in known]]
    return [parts for way in ways if len(parts := way + ([missing] if missing else [])) > 1]


def grow(rows, numeric=(), criterion="gain", max_depth=None, min_leaf=0):
    """`rows` holds (values, label, weight). A node is (class weights, column or None, children)."""
    best = None
    if len(totals(rows)) > 1 and max_depth != 0:
        for column in range(len(rows[0][0])):
            own = None
            for parts in partitions(rows, column, column in numeric):
                if min(totals(part).total() for part in parts) >= min_leaf:
                    gain, merit = score(rows, parts, criterion)
                    if own is None or gain > own[0] + TIE:
                        own = gain, merit, column, parts
            if own and (best is None or own[1] > best[1] + TIE):
                best = own
    if best is None:
        return dict(totals(rows)), None, []
    deeper = None if max_depth is None else max_depth - 1
    return dict(totals(rows)), best[2], [grow(p, numeric, criterion, deeper, min_leaf) for p in best[3]]


def outline(tree, node=0):
    """A fitted tree in the same form."""
    nodes, classes = tree.model.nodes, tree.classes
    weights = {classes[label]: weight for label, weight in nodes.counts_of(node).items()}
    children = [outline(tree, child) for child in nodes.children(node)]
    return weights, int(nodes.feature[node]) if children else None, children
