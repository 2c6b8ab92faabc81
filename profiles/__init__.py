"""One TOML file for each game: its patterns, its examples and its chat box."""
