"""These modules give a roll, a declaration or a call to its fight."""
