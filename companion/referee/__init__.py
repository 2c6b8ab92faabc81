"""Events in, rulings out. Knows no game, and touches no file, clock, thread or screen."""
