"""The public names are imported lazily, so editors and type checkers read them from a second list."""

import ast
import inspect

import gaintree as gt


def test_editors_see_the_same_objects_as_python():
    module = ast.parse(inspect.getsource(gt))
    [guarded] = [statement for statement in module.body if isinstance(statement, ast.If)]
    # Only `name as name` counts as an export.
    exported = {alias.asname for statement in guarded.body for alias in statement.names}
    assert exported == set(gt.__all__)
    imported = {}
    exec(compile(ast.Module(guarded.body, []), gt.__file__, "exec"), imported)
    assert all(imported[name] is getattr(gt, name) for name in exported)


def test_a_notebook_completes_every_name():
    assert set(dir(gt)) == {*gt.__all__, "__version__"}
