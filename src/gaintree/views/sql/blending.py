"""C4.5's answer for a row with missing values, as SQL arithmetic.

A class's probability is the root's, plus each branch's change to it times the share of the row that takes
the branch. Written as Horner would, that nests as deep as the tree; multiplied out, it grows with leaves
times depth. Here terms are bracketed only when two are equally deep, as a binary counter carries, so that
both the nesting and the repeats of a branch's share are logarithmic.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

from gaintree.model.conditions import branches, walk
from gaintree.model.fitted import CLASS_TIE, Model
from gaintree.model.nodes import BLEND
from gaintree.views.decisions import branch_test
from gaintree.views.sql.dialects import joined
from gaintree.views.sql.writer import Writer


class _Product(NamedTuple):
    nesting: int
    factors: list[str]


def blended_label(writer: Writer) -> str:
    """The label of any row, however many branches it follows."""
    sums, labels = _sums(writer), writer.labels
    if len(labels) == 2:
        is_first = f"{sums.get(0, '0')}\n>= {writer.dialect.real(-CLASS_TIE)}"
        return f"CASE WHEN {is_first} THEN {labels[0]} ELSE {labels[1]} END"
    present = sorted(sums)
    return writer.dialect.likeliest([sums[label] for label in present], [labels[label] for label in present])


def _scores(model: Model, node: int) -> dict[int, float]:
    """The node's probability by class index. Of two classes, the first one's lead is enough."""
    weight = float(model.nodes.weight[node])
    scores = {label: count / weight for label, count in model.nodes.counts_of(node).items()}
    return {0: scores.get(0, 0) - scores.get(1, 0)} if len(model.schema.classes) == 2 else scores


def _sums(writer: Writer) -> dict[int, str]:
    model, shares = writer.model, _shares(writer)
    # By node and then by class, the terms of the branches beneath the node.
    terms: dict[int, dict[int, list[_Product]]] = defaultdict(lambda: defaultdict(list))
    for node in sorted([0, *shares], reverse=True):
        parent = int(model.nodes.parent[node])
        below, scores, before = (
            terms.pop(node, {}),
            _scores(model, node),
            _scores(model, parent) if node else {},
        )
        for label in sorted({*below, *scores, *before}):
            products = below.get(label, [])
            if change := scores.get(label, 0) - before.get(label, 0):
                products.append(_Product(0, [writer.dialect.real(change)]))
            for product in _carried(products):
                product.factors.extend([shares[node]] if node else [])
                terms[parent][label].append(product)
    return {label: _sum(products) for label, products in terms[-1].items()}


def _shares(writer: Writer) -> dict[int, str]:
    """For each node that has rows, the share that it gets of a row at its parent."""
    model, shares = writer.model, {}
    for parent in walk(model):
        is_blended = model.nodes.records["missing"][parent.node] == BLEND
        for child in branches(model, parent):
            if weight := model.nodes.weight[child.node]:
                share = float(weight / model.nodes.weight[parent.node]) if is_blended else None
                shares[child.node] = writer.share(branch_test(model, parent, child), share)
    return shares


def _carried(products: list[_Product]) -> list[_Product]:
    """The same sum, with the deepest pair of equally deep terms bracketed together with all the shallower."""
    repeated = [nesting for nesting, n in Counter(product.nesting for product in products).items() if n > 1]
    if not repeated:
        return products
    nesting = max(repeated)
    bracket = _sum([product for product in products if product.nesting <= nesting])
    return [
        *(product for product in products if product.nesting > nesting),
        _Product(nesting + 1, [f"({bracket})"]),
    ]


def _sum(products: list[_Product]) -> str:
    # A bracket that comes first takes the least room on a parser's stack.
    deepest_first = sorted(products, key=lambda product: -product.nesting)
    return joined([joined(product.factors, "\n* ") for product in deepest_first], "\n+ ")
