"""Opposed d100s, three hits each, class abilities, bosses and allies."""
