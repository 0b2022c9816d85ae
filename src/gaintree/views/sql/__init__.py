"""The tree as one SQL expression that gives the label."""

from gaintree.model.fitted import Model
from gaintree.model.settings import check_choice
from gaintree.views.decisions import Action, clauses
from gaintree.views.sql.blending import blended_label
from gaintree.views.sql.dialects import DIALECTS
from gaintree.views.sql.writer import Writer


def to_sql(model: Model, dialect: str = "duckdb") -> str:
    """An expression over columns named and typed as in training, to be placed in a SELECT."""
    # SQLAlchemy's name for it.
    dialect = "postgres" if dialect == "postgresql" else dialect
    check_choice("dialect", dialect, tuple(DIALECTS))
    spelling = DIALECTS[dialect]()
    features = model.schema.features
    spelling.check_names([features[place].name for place in model.tested], model.schema.columns)
    columns = {place: spelling.name(features[place].name) for place in model.tested}
    return expression(Writer(model, spelling, columns))


def expression(writer: Writer) -> str:
    """The label, from the columns as the writer has them."""
    model = writer.model
    if len(model.nodes) == 1:
        return writer.labels[int(model.labels[0])]
    lines = ["CASE"]
    for level, tests, outcome in clauses(model):
        indent = "  " * level
        if isinstance(outcome, Action):
            result = "CASE" if outcome == Action.NEST else "NULL"
        else:
            result = writer.labels[model.labels[outcome]]
        if tests:
            lines.append(f"{indent}  WHEN {writer.all_of(tests)} THEN {result}")
        else:
            lines += [f"{indent}  ELSE {result}", f"{indent}END"]
    if not model.blends:
        return "\n".join(lines)
    # Only the rows that have no single path pay for the blend.
    return "COALESCE({},\n{})".format("\n".join(lines), blended_label(writer))
