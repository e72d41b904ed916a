"""Carrying requests out. `dispatch` and `consent` are the two ways in."""
