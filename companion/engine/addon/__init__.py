"""This is the addon for World of Warcraft: what is in it, and how it gets to a game."""
