"""Strength dice against Reaction dice, with counters, specials, five modes and EXP."""
