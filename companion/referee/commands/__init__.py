"""These modules hold the registry of actions and chat commands, and the code that carries them out."""
