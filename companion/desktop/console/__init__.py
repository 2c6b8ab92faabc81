"""The host's console. It shows the referee's state and sends it orders, and holds no rules."""
