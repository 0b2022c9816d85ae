"""The sums of the working, each as plain text and as TeX. The notation is that of Zhou Zhihua's book."""

from collections.abc import Sequence

from gaintree.learning.retracing.records import Candidate, Group, Split
from gaintree.model.wording import value_text, weight_text
from gaintree.views.steps.document import Math

_MOST_TERMS = 8
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MINUS = "−"

ALL_ROWS = Math("D", "D")
KNOWN_ROWS = Math("D̃", r"\tilde{D}")
_DOTS = Math("…", r"\cdots")


def subset(number: int, of: Math = ALL_ROWS) -> Math:
    return Math(of.text + str(number).translate(_RAISED), f"{of.tex}^{{{number}}}")


def _fill(text: str, tex: str, *parts: Math | str) -> Math:
    """A formula from two templates, with `%s` for each part."""
    both = [part if isinstance(part, Math) else Math(part, part.replace(_MINUS, "-")) for part in parts]
    return Math(text % tuple(part.text for part in both), tex % tuple(part.tex for part in both))


def _fraction(part: float, whole: float) -> Math:
    return _fill("%s/%s", r"\frac{%s}{%s}", weight_text(part), weight_text(whole))


def _sum(terms: Sequence[Math], n_terms: int) -> Math:
    terms = [*terms, _DOTS] if len(terms) < n_terms else terms
    return Math(" + ".join(term.text for term in terms), " + ".join(term.tex for term in terms))


def _name(candidate: Candidate) -> Math:
    """TeX renderers disagree on how to escape text, so a name with any symbol in it is written as `a`."""
    name = value_text(candidate.name)
    return Math(name, rf"\text{{{name}}}" if name.replace(" ", "").replace("-", "").isalnum() else "a")


class Formulas:
    def __init__(self, is_gini: bool, digits: int) -> None:
        self._is_gini, self._digits = is_gini, digits
        self._impurity = "Gini" if is_gini else "Ent"

    def number(self, value: float) -> str:
        return f"{value:z.{self._digits}f}".replace("-", _MINUS)

    def definition(self) -> list[Math]:
        """What the impurity and the gain are."""
        if self._is_gini:
            first = Math("Gini(D) = 1 − Σ pₖ²", r"\mathrm{Gini}(D) = 1 - \sum_k p_k^2")
        else:
            first = Math("Ent(D) = −Σ pₖ·log₂(pₖ)", r"\mathrm{Ent}(D) = -\sum_k p_k \log_2 p_k")
        gain = _fill(
            "Gain(D, a) = %s(D) − Σ |Dᵛ|/|D| × %s(Dᵛ)",
            r"\mathrm{Gain}(D, a) = \mathrm{%s}(D) - \sum_v \frac{|D^v|}{|D|} \mathrm{%s}(D^v)",
            self._impurity,
            self._impurity,
        )
        return [first, gain]

    def impurity(self, rows: Math, group: Group) -> Math:
        shares = [_fraction(weight, group.weight) for weight in list(group.counts.values())[:_MOST_TERMS]]
        if self._is_gini:
            terms = [_fill("(%s)²", r"\left(%s\right)^2", share) for share in shares]
        else:
            terms = [_fill("%s·log₂(%s)", r"%s \log_2 %s", share, share) for share in shares]
        return _fill(
            "%s(%s) = %s(%s) = %s",
            r"\mathrm{%s}(%s) = %s\left(%s\right) = %s",
            self._impurity,
            rows,
            f"1 {_MINUS} " if self._is_gini else _MINUS,
            _sum(terms, len(group.counts)),
            self.number(group.impurity),
        )

    def gain(self, node: Group, candidate: Candidate, split: Split) -> Math:
        whole = split.known or node
        terms = [
            _fill(
                "%s × %s", r"%s \times %s", _fraction(group.weight, whole.weight), self.number(group.impurity)
            )
            for _, group in split.branches
        ]
        body = _fill(
            "%s − (%s)", r"%s - \left(%s\right)", self.number(whole.impurity), _sum(terms, split.n_branches)
        )
        if split.known:
            body = _fill(
                "%s × [%s]", r"%s \times \left[%s\right]", _fraction(whole.weight, node.weight), body
            )
        if candidate.penalty:
            body = _fill("%s − %s", "%s - %s", body, self.number(candidate.penalty))
        return _fill(
            "Gain(D, %s) = %s = %s",
            r"\mathrm{Gain}(D, %s) = %s = %s",
            _name(candidate),
            body,
            self.number(candidate.gain),
        )

    def ratio(self, node: Group, candidate: Candidate, split: Split) -> list[Math]:
        weights = [group.weight for _, group in split.branches]
        missing = [node.weight - split.known.weight] if split.known else []
        shares = [_fraction(weight, node.weight) for weight in (weights + missing)[:_MOST_TERMS]]
        terms = [_fill("%s·log₂(%s)", r"%s \log_2 %s", share, share) for share in shares]
        name, split_info = _name(candidate), self.number(candidate.split_info)
        return [
            _fill(
                "IV(%s) = −(%s) = %s",
                r"\mathrm{IV}(%s) = -\left(%s\right) = %s",
                name,
                _sum(terms, split.n_branches + len(missing)),
                split_info,
            ),
            _fill(
                "Gain_ratio(D, %s) = %s / %s = %s",
                r"\text{Gain ratio}(D, %s) = \frac{%s}{%s} = %s",
                name,
                self.number(candidate.gain),
                split_info,
                self.number(candidate.ratio),
            ),
        ]
