"""Points editable installs at the scratch copy in place of the work tree. Python runs this as it starts."""
import importlib.machinery
import importlib.util
import os
import sys


def in_copy(path):
    origin, real = os.environ["ERRLOG_ORIGIN"], os.path.realpath(path)
    installed = real.startswith((os.path.realpath(sys.prefix) + os.sep, os.path.realpath(sys.base_prefix) + os.sep))
    holds_environment = (origin + os.sep).startswith(os.path.realpath(sys.prefix) + os.sep)
    if (real + os.sep).startswith(origin + os.sep) and "site-packages" not in real and (holds_environment or not installed):
        return os.environ["ERRLOG_COPY"] + real[len(origin):]
    return path


def redirect():
    sys.path[:] = [in_copy(path) for path in sys.path]
    # setuptools and hatchling may keep the paths in a finder instead.
    tables = [getattr(m, "MAPPING", {}) for name, m in list(sys.modules.items()) if name.startswith("__editable__")]
    tables += [getattr(finder, "_redirections", {}) for finder in sys.meta_path]
    for table in tables:
        table.update({name: in_copy(path) for name, path in table.items()})


def run_the_hidden_one():
    others = [path for path in sys.path if os.path.abspath(path) != os.path.dirname(__file__)]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


if "ERRLOG_ORIGIN" in os.environ:
    redirect()
run_the_hidden_one()
