"""Runs the tests named in ERRLOG_TESTS, and writes a line of JSON as each begins and ends.

It is a plugin for pytest and, when run as a module, a driver for unittest.
"""
import json
import os
import re
import sys

# Taken out of the environment, so that a pytest which a test starts reports nothing.
REPORT = os.environ.pop("ERRLOG_REPORT", os.devnull)
WANTED = os.environ.pop("ERRLOG_TESTS", "").split("\n")

# The last error of a test that only lacks a name which the fix adds.
MISSING = re.compile(r"(ImportError|ModuleNotFoundError)\b|AttributeError: module ")


def write(name, state, output="", error=""):
    if state == "failed" and MISSING.match(error):
        state = "unbuilt"
    with open(REPORT, "a", encoding="utf-8") as report:
        report.write(json.dumps({"name": name, "state": state, "output": output}) + "\n")


def is_wanted(name):
    return any(w == "" or (name + "::").startswith(w.split("[")[0] + "::") for w in WANTED)


def name_of(nodeid):
    return nodeid.partition("::")[2].split("[")[0]


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if is_wanted(name_of(item.nodeid))]


def pytest_runtest_logstart(nodeid):
    write(name_of(nodeid) + "::" + nodeid, "started")


def pytest_runtest_logreport(report):
    if report.when == "call" or not report.passed:
        crash = getattr(report.longrepr, "reprcrash", None)
        output = report.longreprtext if report.failed else ""
        write(name_of(report.nodeid) + "::" + report.nodeid, report.outcome, output, getattr(crash, "message", ""))


def pytest_sessionfinish(session, exitstatus):
    if exitstatus == 5:  # no test has those names, which is no failure to build
        session.exitstatus = 0


def run_unittest(file):
    import importlib
    import traceback
    import unittest

    def name(test):
        return "::".join(test.id().split(".")[-2:])

    def failure(test, err):
        lines = traceback.format_exception(*err)
        write(name(test), "failed", "".join(lines), lines[-1])

    class Result(unittest.TestResult):
        def startTest(self, test):
            write(name(test), "started")

        def addSuccess(self, test):
            write(name(test), "passed")

        def addSkip(self, test, reason):
            write(name(test), "skipped")

        def addSubTest(self, test, subtest, err):
            if err:
                failure(test, err)

        def addError(self, test, err):
            if isinstance(test, unittest.TestCase):
                failure(test, err)
            else:  # in the set-up of a class or a module
                traceback.print_exception(*err)
                sys.exit(1)

        addFailure = addError
        addExpectedFailure = addSkip

    def each(suite):
        for test in suite:
            yield from each(test) if isinstance(test, unittest.TestSuite) else [test]

    folder, module = os.path.split(os.path.splitext(os.path.abspath(file))[0])
    while os.path.exists(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        module = package + "." + module
    sys.path.insert(0, folder)
    tests = list(each(unittest.defaultTestLoader.loadTestsFromModule(importlib.import_module(module))))
    if not tests:
        print("unittest finds no test in " + file + ", and pytest is not installed")
    unittest.TestSuite(t for t in tests if is_wanted(name(t))).run(Result())


if __name__ == "__main__":
    run_unittest(sys.argv[1])
