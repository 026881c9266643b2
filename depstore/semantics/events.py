"""How well an argument suits its verb, given what the verb's other argument takes part in."""

import math

from depstore.ids import DOWN, UP
from depstore.semantics.fit import fit, plausibility
from depstore.semantics.model import Model, Slot
from depstore.semantics.phrase import Link, Phrase
from depstore.semantics.sparse import weighted_sum

_HEADS = 10


def plausibility_given(model: Model, phrase: Phrase, link: Link, sibling: Link) -> float:
    """`plausibility` of a link, given a sibling of its dependent and also that sibling's other heads.

    Cats also *catch* and *eat*, so a cat is expected to chase what is caught and eaten. The dependent's fit becomes
    the geometric mean of its fits to both expectations, and is itself one of two factors under a square root.
    """
    head, word, given = (phrase.entry(node) for node in (link.head, link.dependent, sibling.dependent))
    direct = plausibility(model, phrase, [link], given)
    (heads,) = model.classes([Slot(given.id, sibling.relation, DOWN, head.space)])
    others = heads.members.where(heads.members.ids != head.id).ranked(_HEADS)
    slots = [Slot(other, link.relation, UP, word.space) for other in others.ids.tolist()]
    parts = [
        (weight, slot)
        for weight, slot, filled in zip(others.weights.tolist(), slots, model.classes(slots), strict=True)
        if filled.total
    ]
    if not parts:
        return direct
    model.prepare([], (slot for _, slot in parts))
    elsewhere = weighted_sum([(weight, model.preference(slot)) for weight, slot in parts])
    here = model.preference(Slot(head.id, link.relation, UP, word.space))
    gain = math.pow(fit(model, word.id, elsewhere) / fit(model, word.id, here), 0.25)
    return direct * gain / (direct * gain + 1 - direct)
