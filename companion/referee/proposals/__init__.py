"""These modules read the lines that no fight has taken, as roll boards, duels, and fights that go on."""
