"""The Scenes page prepares an evening and keeps the party, and the scene bar plays it step by step."""
