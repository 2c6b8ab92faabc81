"""d100 + accuracy against evade, then damage dice less defence. Spells, fleeing, and figures in brackets."""
