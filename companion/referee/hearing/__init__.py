"""These modules take each line of a log, and each action from the console, and hand it to whatever it concerns."""
