"""The rollref program."""
