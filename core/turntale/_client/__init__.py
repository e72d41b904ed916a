"""Requests and replies as JSON: what `run`, the HTTP API and MCP have in common."""
