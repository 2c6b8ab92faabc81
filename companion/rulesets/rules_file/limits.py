"""These limits keep a stranger's file from hanging the referee. The manual states them."""

FILE_LENGTH = 100_000
LINE_LENGTH = 2_000
FORMULA_LENGTH = 500
FORMULA_DEPTH = 40
FORMULA_PARTS = 500  # This counts the parts of the named formulas that it uses too.
FORMULA_NESTING = 5  # Named formulas can be this deep inside each other.
NAME_LENGTH = 40
ENTRIES = 200  # One section has this many figures, actions, statuses or ranges at most.
NAMES = 1_000  # One file has this many figures, choices, perks, statuses and other names in all.
ALL_FORMULAS = 40_000  # The formulas of one file have this many characters in all.
STEPS = 30  # One row has this many at most.
DICE = 100  # One formula has this many at most.
FIGURE = 99_999
NUMBER = 999_999_999
WORK = 200_000  # The referee works out this many parts of formulas for one roll or command, and then gives up.
WORK_OF_A_STEP = 200  # A step counts as this many parts.
WORK_ON_A_FIGHTER = 5  # Each fighter whom a step is done to, or who is copied, counts as this many.
IDLE_ROUNDS = 100  # A fight is a draw once nobody could act in this many rounds running.
