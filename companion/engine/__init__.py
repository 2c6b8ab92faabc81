"""Wires follower, parser and referee together. The tray, the terminal and the audit are fronts on it."""
