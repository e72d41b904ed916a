"""All that the terminal shows a person. Its modules load rich, so commands import them late."""
