import signal

import pytest

pytest_plugins = ["tests.postgres"]


def pytest_configure():
    # A background job ignores SIGINT and so would its children, which some tests have to interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark every test that starts a browser or PostgreSQL as slow, before `-m` chooses."""
    for item in items:
        parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
        if {"browser", "postgres_cluster"} & set(item.fixturenames) or "postgres" in parameters:
            item.add_marker(pytest.mark.slow)
