import signal

pytest_plugins = ["tests.postgres"]


def pytest_configure():
    # A background job ignores SIGINT and so would its children, which some tests have to interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
