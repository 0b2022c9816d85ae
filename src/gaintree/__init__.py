"""Fast, readable ID3, C4.5 and compact decision trees, straight from a DataFrame."""

from importlib import import_module
from typing import TYPE_CHECKING

from gaintree.model.version import __version__ as __version__

# Each name is imported on first use, so that `import gaintree` loads no heavy library.
_HOMES = {
    "C45Classifier": "estimators",
    "CompactTreeClassifier": "estimators",
    "Evaluation": "evaluation",
    "Explanation": "views.explanation",
    "GaintreeError": "model.errors",
    "GaintreeWarning": "model.errors",
    "ID3Classifier": "estimators",
    "Picture": "views.picture",
    "Steps": "working",
    "Tree": "tree",
    "best_feature": "textbook",
    "build_tree": "textbook",
    "entropy": "textbook",
    "evaluate": "evaluation",
    "fit": "fitting",
    "gain_table": "textbook",
    "information_gain": "textbook",
    "load": "tree",
    "majority": "textbook",
    "read_table": "tables.files",
    "report": "reporting",
    "split": "textbook",
    "steps": "working",
}

if TYPE_CHECKING:
    from gaintree.estimators import C45Classifier as C45Classifier
    from gaintree.estimators import CompactTreeClassifier as CompactTreeClassifier
    from gaintree.estimators import ID3Classifier as ID3Classifier
    from gaintree.evaluation import Evaluation as Evaluation
    from gaintree.evaluation import evaluate as evaluate
    from gaintree.fitting import fit as fit
    from gaintree.model.errors import GaintreeError as GaintreeError
    from gaintree.model.errors import GaintreeWarning as GaintreeWarning
    from gaintree.reporting import report as report
    from gaintree.tables.files import read_table as read_table
    from gaintree.textbook import best_feature as best_feature
    from gaintree.textbook import build_tree as build_tree
    from gaintree.textbook import entropy as entropy
    from gaintree.textbook import gain_table as gain_table
    from gaintree.textbook import information_gain as information_gain
    from gaintree.textbook import majority as majority
    from gaintree.textbook import split as split
    from gaintree.tree import Tree as Tree
    from gaintree.tree import load as load
    from gaintree.views.explanation import Explanation as Explanation
    from gaintree.views.picture import Picture as Picture
    from gaintree.working import Steps as Steps
    from gaintree.working import steps as steps
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'gaintree' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"gaintree.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
