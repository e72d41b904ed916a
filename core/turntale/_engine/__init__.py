"""Runs rules against a log. No I/O and no clock: all that it needs is passed in."""
