"""Whole pieces of a table that any game can list: counters, lists, dice and playing cards."""
