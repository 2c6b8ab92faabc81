"""Each roll's top is the last result, and a 1 loses."""
