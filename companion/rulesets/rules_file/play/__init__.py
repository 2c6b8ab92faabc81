"""This gives a fight its course, and takes the referee's moves to the interpreter."""
