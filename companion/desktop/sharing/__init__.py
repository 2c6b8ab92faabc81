"""These let the players see the table: pictures and a recap for Discord, and a window for a stream."""
