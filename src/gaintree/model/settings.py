"""The options of a fit, checked and with each algorithm's defaults filled in."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Literal, Self, TypeAlias, get_args

from gaintree.model.errors import GaintreeError, unknown

Algorithm: TypeAlias = Literal["compact", "id3", "c45"]
Criterion: TypeAlias = Literal["gain", "gain_ratio", "gini"]

_DEFAULTS: dict[str, dict[str, Any]] = {
    "compact": {"criterion": "gain_ratio", "min_leaf": 0.0, "prune": True, "confidence": 0.25},
    "id3": {"criterion": "gain", "min_leaf": 0.0, "prune": False, "confidence": 0.25},
    "c45": {"criterion": "gain_ratio", "min_leaf": 2.0, "prune": True, "confidence": 0.25},
}


@dataclass(frozen=True)
class Settings:
    algorithm: Algorithm
    criterion: Criterion
    min_leaf: float
    prune: bool
    confidence: float
    max_depth: int | None = None
    max_leaves: int | None = None
    min_gain: float | None = None

    @classmethod
    def of(cls, algorithm: str, **options: Any) -> Self:
        """Settings from what a user passed; `None` takes the algorithm's default."""
        algorithm = _usual_spelling(algorithm)
        check_choice("algorithm", algorithm, get_args(Algorithm))
        given = {name: value for name, value in options.items() if value is not None}
        chosen = _DEFAULTS[algorithm] | given
        chosen["criterion"] = _usual_spelling(chosen["criterion"])
        check_choice("criterion", chosen["criterion"], get_args(Criterion))
        if chosen["prune"] not in (True, False):
            raise GaintreeError(f"prune must be True or False, not {chosen['prune']!r}.")
        for name, least in (("max_depth", 0), ("max_leaves", 1)):
            if name in chosen:
                chosen[name] = whole_number(name, chosen[name], least)
        for name in chosen.keys() & {"min_leaf", "min_gain", "confidence"}:
            chosen[name] = _amount(name, chosen[name])
        if not 0 < chosen["confidence"] <= 0.5:
            raise GaintreeError(f"confidence must be above 0 and at most 0.5, not {chosen['confidence']}.")
        chosen.update(algorithm=algorithm, prune=bool(chosen["prune"]))
        return cls(**chosen)


def _usual_spelling(choice: Any) -> Any:
    """Books write ID3 and C4.5, and scikit-learn calls the gain `entropy`."""
    if not isinstance(choice, str):
        return choice
    return {"c4.5": "c45", "entropy": "gain"}.get(choice.lower(), choice.lower())


def check_choice(option: str, value: object, choices: tuple[str, ...]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise unknown(option, value, choices)


def whole_number(option: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise GaintreeError(f"{option} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def _amount(option: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise GaintreeError(f"{option} must be a number of at least 0, not {value!r}.")
    return float(value)
