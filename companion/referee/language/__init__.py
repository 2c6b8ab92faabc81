"""This reads prose: a host's calls and the players' emotes. Every word that it listens for is in a language's file."""
