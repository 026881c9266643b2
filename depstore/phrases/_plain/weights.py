"""How much each kind of evidence counts in a reading. The chances overlap, so each is raised to a power below 1.

They were set on the development files of the treebanks, with `scripts/plain_phrases.py`.
"""

ORDER = 0.5
"""Of the kinds of the words, as they follow each other."""
LABEL, KIND, GAP = 0.7, 0.7, 0.6
"""Of a dependency's label, of its dependent's kind, and of the function words that it spans."""
ENDING, LEAD = 0.8, 0.3
"""Of what the head's ending adds, and of what the function words before the dependent add."""
HABIT, PAIR = 0.5, 0.45
"""Of how often each word is in that relation, and of how often the two are together."""

FUNCTION_WORD = 4.0
"""The odds for a function word against a content word of the same spelling, beyond their counts."""
WORD_OF_SENTENCE, WORD_OF_PHRASE = 0.37, 6.0
"""The odds for each content word. Whoever types a phrase means most of its words to count."""
LONE_WORD = 0.003
"""The odds for a phrase of several tokens that has only one."""
FRAGMENT = 0.5
"""A phrase may begin anywhere and leave out words, so its order says this much less than a sentence's."""
UNUSUAL_IN_PHRASE = 0.1
"""The odds for a dependency that no function word marks, unless it is of the kinds that people type."""
AGENT_IN_PHRASE = 10.0
"""The odds for *by* as the mark of an agent. A phrase, unlike the corpus's sentences, needs no finite verb."""
