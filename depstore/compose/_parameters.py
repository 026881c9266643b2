"""The numbers of the default recipe. docs/method.md has the formulas that they stand in."""

NOISE = 4
"""Weights are ln(1 + LLR / 4), since an LLR under about 4 (p = 0.05) is little more than chance."""

ASSOCIATES = 150
"""How many of a word's partners, in any relation, stand for what goes with it."""
BACKOFF = 0.75
"""Their weight in a preference, beside the class's 1. They fill in where a class is small."""
FEW_ASSOCIATES = 10
"""With fewer, a word's heads are asked what goes with it, and so many of them."""

STEP = (1.0, 1.0, 0.25)
"""The shares in a new sense of: what it has in common with the preference; itself; the preference."""
LATER_STEP = (1.0, 0.5, 1.0)
"""The same once another dependent has narrowed the preference, which then says much more."""

CHANCE = 0.95
"""By chance, a word of generality g has a cosine of about 0.95 g^1.5 with a preference."""
FIT_FLOOR = 0.003
"""Added to both cosines, so that the fit of a word with no evidence is 1."""
ORDINARY_FIT = 4
"""The fit of a phrase that makes sense."""
SUBJECT_WEIGHT = 0.5
"""A subject says less of its verb than other dependents do."""
USAGE_POWER = 0.2
"""People find a word more plausible in a relation that it is often in."""
EVEN_ODDS = 5
"""Where plausibility is one half. It changes no ranking."""

# These bound time and memory. Larger ones change little.
LENT_CONTEXTS = 300
PREFERENCE_SIZE = 3000
SENSE_SIZE = 5000
