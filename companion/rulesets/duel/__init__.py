"""First to three: attack against defence, by turns, on any die."""
