"""The names of thematic roles, and the relations that express them."""

from depstore._words import Word, fold
from depstore.errors import UnknownRelation, UsageError
from depstore.phrases._lexicon import Lexicon
from depstore.phrases._phrase import Entry

NAMES = {
    "subject": ("subject", "subj", "nsubj", "agent", "arg0"),
    "object": ("object", "obj", "dobj", "direct object", "patient", "theme", "arg1"),
    "recipient": ("recipient", "indirect object"),
    "instrument": ("instrument", "instr", "tool"),
    "location": ("location", "loc", "place", "argm-loc"),
    "time": ("time", "argm-tmp"),
}
CORE = {"subject": "nsubj", "object": "obj"}
_ROLE_OF = {name: role for role, names in NAMES.items() for name in names}
_UNMARKED = {
    "recipient": ("iobj", "case_dat"),
    "instrument": ("case_ins",),
    "location": ("case_loc",),
    "time": ("obl",),
}
_PREPOSITIONS = {
    "en": {"recipient": "to", "instrument": "with", "location": "in at on", "time": "in at on during"},
    "es": {"recipient": "a", "instrument": "con", "location": "en", "time": "en durante por"},
    "pt": {"recipient": "a para", "instrument": "com", "location": "em", "time": "em durante a"},
    "gl": {"recipient": "a", "instrument": "con", "location": "en", "time": "en durante"},
    "fr": {"recipient": "à", "instrument": "avec", "location": "dans à sur en", "time": "en à pendant"},
    "it": {"recipient": "a", "instrument": "con", "location": "in a su", "time": "in a durante"},
    "de": {"instrument": "mit", "location": "in auf an", "time": "in an um während"},
    "nl": {"recipient": "aan", "instrument": "met", "location": "in op", "time": "in op om tijdens"},
}
_TIMES = {
    "en": "day night morning evening hour week month year century summer winter time moment period",
    "es": "día noche mañana tarde hora semana mes año siglo verano invierno tiempo momento período",
    "pt": "dia noite manhã tarde hora semana mês ano século verão inverno tempo momento período",
    "gl": "día noite mañá tarde hora semana mes ano século verán inverno tempo momento período",
    "fr": "jour nuit matin soir heure semaine mois année siècle été hiver temps moment période",
    "it": "giorno notte mattina sera ora settimana mese anno secolo estate inverno tempo momento periodo",
    "de": "tag nacht morgen abend stunde woche monat jahr jahrhundert sommer winter zeit moment zeitraum",
    "nl": "dag nacht ochtend avond uur week maand jaar eeuw zomer winter tijd moment periode",
}


def times_in(lexicon: Lexicon) -> list[Entry]:
    """Some plain nouns of time, as far as the corpus has them."""
    lemmas = _TIMES.get(lexicon.language or "", "").split()
    return list(lexicon.known([Word(lemma, "NOUN") for lemma in lemmas]).values())


def role_named(lexicon: Lexicon, name: object) -> str:
    """One of `NAMES`, or else a relation of the corpus."""
    if not isinstance(name, str):
        raise UsageError(f"A role is a name such as 'object' or 'prep_with', not {name!r:.80}.")
    if not name.strip():
        raise UsageError("Its role is blank.")
    if role := _ROLE_OF.get(fold(name).strip().replace("arg-", "arg")):
        return role
    try:
        return lexicon.relation(name)
    except UnknownRelation as error:
        raise UnknownRelation(f"{error} The roles are: {', '.join(NAMES)}.") from error


def relations_of(lexicon: Lexicon, role: str) -> list[str]:
    """Those in which the corpus may have a role."""
    if role in CORE or role not in NAMES:
        return [lexicon.relation(CORE.get(role, role))]
    prepositions = _PREPOSITIONS.get(lexicon.language or "", {}).get(role, "").split()
    names = [*(f"prep_{each}" for each in prepositions), *_UNMARKED[role]]
    if found := [name for name in names if name in lexicon.relations]:
        return found
    raise UnknownRelation(
        f"The corpus has none of the relations of the {role} ({', '.join(names)}). "
        "Write the preposition before the noun, or name the relation in place of the role."
    )
