"""This is the one interpreter of actions. Fights, looking ahead, chances and odds all run it."""
