"""A pytest plugin: CI as root has all that the tests need, so there a skip is a failure."""

import os

import pytest

EVERYTHING_RUNS = os.environ.get("CI") == "true" and hasattr(os, "geteuid") and os.geteuid() == 0


def _fail_if_skipped(report):
    if EVERYTHING_RUNS and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"CI may not skip a test. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped((yield))
