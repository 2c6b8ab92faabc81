"""The roll board, for loot, raffles and initiative."""
