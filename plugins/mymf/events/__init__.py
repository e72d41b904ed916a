"""The facts of the game, each with its sentence for the log or the story."""
