"""Answers to an arbiter's questions, for one viewer: `diff`, `blame`, `search` and `rolls`."""
