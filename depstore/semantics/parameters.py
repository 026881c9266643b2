"""The numbers of the default recipe. docs/method.md gives the formulas that they stand in, and the reasons."""

ASSOCIATES = 150
LENT_CONTEXTS = 300
PREFERENCE_SIZE = 2000
BACKOFF = 0.5
SENSE_SIZE = 5000
STEP = (1.0, 0.5, 0.25)
LATER_STEP = (1.0, 0.5, 1.0)
EQUATION_8 = (1.0, 1.0, 1.0)
SCALE = 1
CHANCE = 0.03 * 10**1.5
GENERALITY_POWER = 1.5
FIT_FLOOR = 0.003
ORDINARY_FIT = 3
SUBJECT_WEIGHT = 0.5
USAGE_POWER = 0.2
EVEN_ODDS = 5
