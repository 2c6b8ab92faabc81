"""A host calls for a roll, and everyone answers once."""
