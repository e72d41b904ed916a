"""Finding and loading games, house rules and listeners."""
