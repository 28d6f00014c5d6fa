def pytest_runtest_logreport(report):
    """Show a failure at once, as the tests after it take minutes."""
    if report.failed:
        print(f"\n{report.longreprtext}")
