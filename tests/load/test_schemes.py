"""The same sentence gives the same relations in UD v2, UD v1, Stanford basic and spaCy's English labels."""

import re
from collections import Counter

import pytest

from tests.load.helpers import count, relations, sentence

OLD_NAMES = {"obj": "dobj", "nsubj:pass": "nsubjpass", "aux:pass": "auxpass"}
RENAMED = {
    "ud2": {},
    "ud1": OLD_NAMES | {"obl": "nmod", "obl:agent": "nmod", "obl:tmod": "nmod:tmod", "fixed": "mwe", "flat": "name"},
    "stanford": OLD_NAMES
    | {"compound": "nn", "compound:prt": "prt", "nmod:poss": "poss", "acl:relcl": "rcmod", "acl": "vmod"}
    | {"case": "possessive", "obl:tmod": "tmod"},
    "spacy": OLD_NAMES
    | {"root": "ROOT", "compound:prt": "prt", "nmod:poss": "poss", "acl:relcl": "relcl", "iobj": "dative"}
    | {"obl:tmod": "npadvmod"},
}

# The words, the relations, and the arcs in UD v2. Then, where they differ by more than names, Stanford's and spaCy's.
CONSTRUCTIONS = {
    "passive": (
        "bridge/NOUN be/AUX repair/VERB by/ADP worker/NOUN and/CCONJ robot/NOUN",
        "obj(repair,bridge) nsubj(repair,worker) nsubj(repair,robot) conj(worker,robot)",
        "3.nsubj:pass 3.aux:pass 0.root 5.case 3.obl:agent 7.cc 5.conj",
        "3.nsubj:pass 3.aux:pass 0.root 3.prep 4.pobj 5.cc 5.conj",
        "3.nsubj:pass 3.aux:pass 0.root 3.agent 4.pobj 5.cc 5.conj",
    ),
    "passive of a dative": (
        "sister/NOUN be/AUX give/VERB coffee/NOUN",
        "iobj(give,sister) obj(give,coffee)",
        "3.nsubj:pass 3.aux:pass 0.root 3.obj",
    ),
    "participle with an agent": (
        "bridge/NOUN repair/VERB by/ADP worker/NOUN",
        "obj(repair,bridge) nsubj(repair,worker)",
        "0.root 1.acl 4.case 2.obl:agent",
        "0.root 1.acl 2.prep 3.pobj",
        "0.root 1.acl 2.agent 3.pobj",
    ),
    "other participles": (
        "break/VERB window/NOUN face/VERB street/NOUN",
        "amod(window,break) acl(window,face) obj(face,street)",
        "2.amod 0.root 2.acl 3.obj",
    ),
    "by in an active clause": (
        "dog/NOUN sleep/VERB by/ADP fire/NOUN",
        "nsubj(sleep,dog) prep_by(sleep,fire)",
        "2.nsubj 0.root 4.case 2.obl",
        "2.nsubj 0.root 2.prep 3.pobj",
    ),
    "prepositions": (
        "owner/NOUN of/ADP café/NOUN drink/VERB in/ADP garden/NOUN today/NOUN",
        "prep_of(owner,café) nsubj(drink,owner) prep_in(drink,garden) obl(drink,today)",
        "4.nsubj 3.case 1.nmod 0.root 6.case 4.obl 4.obl:tmod",
        "4.nsubj 1.prep 2.pobj 0.root 4.prep 5.pobj 4.obl:tmod",
    ),
    "dative": ("give/VERB sister/NOUN coffee/NOUN", "iobj(give,sister) obj(give,coffee)", "0.root 1.iobj 1.obj"),
    "dative with to": (
        "give/VERB coffee/NOUN to/ADP sister/NOUN",
        "prep_to(give,sister) obj(give,coffee)",
        "0.root 1.obj 4.case 1.obl",
        "0.root 1.obj 1.prep 3.pobj",
        "0.root 1.obj 1.dative 3.pobj",
    ),
    "adjective predicates": (
        "soup/NOUN be/AUX not/PART hot/ADJ and/CCONJ salty/ADJ",
        "nsubj(hot,soup) nsubj(salty,soup) conj(hot,salty)",
        "4.nsubj 4.cop 4.advmod 0.root 6.cc 4.conj",
        "4.nsubj 4.cop 4.neg 0.root 4.cc 4.conj",
        "2.nsubj 0.root 2.neg 2.acomp 4.cc 4.conj",
    ),
    "noun predicate": (
        "Ann/PROPN be/VERB now/ADV a/DET doctor/NOUN",
        "nsubj(doctor,Ann) advmod(doctor,now)",
        "5.nsubj 5.cop 5.advmod 5.det 0.root",
        "5.nsubj 5.cop 5.advmod 5.det 0.root",
        "2.nsubj 0.root 2.advmod 5.det 2.attr",
    ),
    "prepositional predicate": (
        "cat/NOUN be/AUX in/ADP garden/NOUN",
        "prep_in(cat,garden)",
        "4.nsubj 4.cop 4.case 0.root",
        "2.nsubj 0.root 2.prep 3.pobj",
    ),
    "adverb predicate": (
        "cat/NOUN be/AUX upstairs/ADV",
        "nsubj(upstairs,cat)",
        "3.nsubj 3.cop 0.root",
        "2.nsubj 0.root 2.advmod",
    ),
    "clause as predicate": (
        "aim/NOUN be/AUX to/PART win/VERB race/NOUN",
        "obj(win,race)",
        "2.nsubj 0.root 4.mark 2.ccomp 4.obj",
        "2.nsubj 0.root 4.aux 2.xcomp 4.obj",
    ),
    "seem": (
        "soup/NOUN seem/VERB hot/ADJ",
        "nsubj(seem,soup) xcomp(seem,hot) nsubj(hot,soup)",
        "2.nsubj 0.root 2.xcomp",
        "2.nsubj 0.root 2.acomp",
    ),
    "existential": (
        "there/PRON be/VERB cat/NOUN in/ADP garden/NOUN",
        "nsubj(be,cat) prep_in(be,garden)",
        "2.expl 0.root 2.nsubj 5.case 2.obl",
        "2.expl 0.root 2.nsubj 2.prep 4.pobj",
        "2.expl 0.root 2.attr 2.prep 4.pobj",
    ),
    "particle and negation": (
        "do/AUX not/ADV ever/ADV pick/VERB parcel/NOUN up/ADV",
        "obj(pick_up,parcel) advmod(pick_up,ever)",
        "4.aux 4.advmod 4.advmod 0.root 4.obj 4.compound:prt",
        "4.aux 4.neg 4.advmod 0.root 4.obj 4.compound:prt",
    ),
    "because of": (
        "stop/VERB because/SCONJ of/ADP rain/NOUN",
        "prep_because_of(stop,rain)",
        "0.root 4.case 2.fixed 1.obl",
        "0.root 3.mwe 1.prep 3.pobj",
        "0.root 1.prep 2.pcomp 2.pobj",
    ),
    "out of": (
        "run/VERB out/ADP of/ADP house/NOUN",
        "prep_out_of(run,house)",
        "0.root 4.case 4.case 1.obl",
        "0.root 1.prep 2.pcomp 3.pobj",
        "0.root 1.prep 2.prep 3.pobj",
    ),
    "according to": (
        "win/VERB accord/VERB to/ADP plan/NOUN",
        "prep_according_to(win,plan)",
        "0.root 4.case 2.fixed 1.obl",
        "0.root 1.prep 2.pcomp 3.pobj",
        "0.root 1.prep 2.prep 3.pobj",
    ),
    "such as": (
        "fruit/NOUN such/ADJ as/ADP apple/NOUN",
        "prep_such_as(fruit,apple)",
        "0.root 4.case 2.fixed 1.nmod",
        "0.root 3.mwe 1.prep 3.pobj",
        "0.root 3.amod 1.prep 3.pobj",
    ),
    "prior to": (
        "leave/VERB prior/ADV to/ADP war/NOUN",
        "prep_prior_to(leave,war)",
        "0.root 4.case 2.fixed 1.obl",
        "0.root 1.advmod 2.prep 3.pobj",
    ),
    "conjoined prepositions": (
        "walk/VERB to/ADP and/CCONJ from/ADP school/NOUN",
        "prep_to(walk,school)",
        "0.root 5.case 4.cc 2.conj 1.obl",
        "0.root 1.prep 2.cc 2.conj 2.pobj",
        "0.root 1.prep 2.cc 2.conj 4.pobj",
    ),
    "conjoined phrases": (
        "live/VERB in/ADP town/NOUN and/CCONJ on/ADP farm/NOUN",
        "prep_in(live,town) prep_on(live,farm) conj(town,farm)",
        "0.root 3.case 1.obl 6.cc 6.case 3.conj",
        "0.root 1.prep 2.pobj 2.cc 2.conj 5.pobj",
    ),
    "a list": (
        "grow/VERB apple/NOUN pear/NOUN and/CCONJ plum/NOUN",
        "obj(grow,apple) obj(grow,pear) obj(grow,plum) conj(apple,pear) conj(apple,plum)",
        "0.root 1.obj 2.conj 5.cc 2.conj",
        "0.root 1.obj 2.conj 2.cc 2.conj",
        "0.root 1.obj 2.conj 3.cc 3.conj",
    ),
    "conjoined verbs": (
        "firm/NOUN buy/VERB and/CCONJ sell/VERB share/NOUN",
        "nsubj(buy,firm) nsubj(sell,firm) conj(buy,sell) obj(buy,share) obj(sell,share)",
        "2.nsubj 0.root 4.cc 2.conj 2.obj",
    ),
    "subject control": (
        "dog/NOUN want/VERB to/PART be/AUX feed/VERB",
        "nsubj(want,dog) xcomp(want,feed) obj(feed,dog)",
        "2.nsubj 0.root 5.mark 5.aux:pass 2.xcomp",
        "2.nsubj 0.root 5.aux 5.aux:pass 2.xcomp",
    ),
    "object control": (
        "Ann/PROPN ask/VERB Ben/PROPN to/PART be/AUX quiet/ADJ",
        "nsubj(ask,Ann) obj(ask,Ben) xcomp(ask,quiet) nsubj(quiet,Ben)",
        "2.nsubj 0.root 2.obj 6.mark 6.cop 2.xcomp",
        "2.nsubj 0.root 2.obj 6.aux 6.cop 2.xcomp",
        "2.nsubj 0.root 2.obj 5.aux 2.xcomp 5.acomp",
    ),
    "clause after a preposition": (
        "sleep/VERB after/SCONJ eat/VERB soup/NOUN",
        "advcl(sleep,eat) obj(eat,soup)",
        "0.root 3.mark 1.advcl 3.obj",
        "0.root 1.prep 2.pcomp 3.obj",
    ),
    "object relative": (
        "story/NOUN that/PRON Zoë/PROPN write/VERB",
        "obj(write,story) nsubj(write,Zoë)",
        "0.root 4.obj 4.nsubj 1.acl:relcl",
    ),
    "relative with a copula": (
        "man/NOUN who/PRON be/AUX tall/ADJ",
        "nsubj(tall,man)",
        "0.root 4.nsubj 4.cop 1.acl:relcl",
        "0.root 4.nsubj 4.cop 1.acl:relcl",
        "0.root 3.nsubj 1.acl:relcl 3.acomp",
    ),
    "passive relative": (
        "story/NOUN which/PRON be/AUX tell/VERB",
        "obj(tell,story)",
        "0.root 4.nsubj:pass 4.aux:pass 1.acl:relcl",
    ),
    "relative with no pronoun": (
        "the/DET story/NOUN Zoë/PROPN write/VERB",
        "acl(story,write) nsubj(write,Zoë)",
        "2.det 0.root 4.nsubj 2.acl:relcl",
    ),
    "fronted preposition": (
        "house/NOUN in/ADP which/PRON Zoë/PROPN live/VERB",
        "prep_in(live,house) nsubj(live,Zoë)",
        "0.root 3.case 5.obl 5.nsubj 1.acl:relcl",
        "0.root 5.prep 2.pobj 5.nsubj 1.acl:relcl",
    ),
    "stranded preposition": (
        "house/NOUN that/PRON Zoë/PROPN live/VERB in/ADP",
        "prep_in(live,house) nsubj(live,Zoë)",
        "0.root 4.obl 4.nsubj 1.acl:relcl 2.case",
        "0.root 5.pobj 4.nsubj 1.acl:relcl 4.prep",
    ),
    "name and apposition": (
        "Ann/PROPN May/PROPN Lee/PROPN the/DET poet/NOUN sing/VERB",
        "compound(Lee,Ann) compound(Lee,May) appos(Lee,poet) nsubj(sing,Lee)",
        "6.nsubj 1.flat 1.flat 5.det 1.appos 0.root",
        "3.compound 3.compound 6.nsubj 5.det 3.appos 0.root",
    ),
    "possessives and pronouns": (
        "she/PRON like/VERB my/PRON sister/NOUN 's/PART coffee/NOUN cup/NOUN",
        "obj(like,cup) nmod:poss(cup,sister) compound(cup,coffee)",
        "2.nsubj 0.root 4.nmod:poss 7.nmod:poss 4.case 7.compound 2.obj",
    ),
}


def written(construction, scheme):
    words, _, *trees = CONSTRUCTIONS[construction]
    arcs = trees[min(len(trees) - 1, {"stanford": 1, "spacy": 2}.get(scheme, 0))]
    return sentence(words, re.sub(r"[a-z:]+", lambda label: RENAMED[scheme].get(label[0], label[0]), arcs))


@pytest.mark.parametrize("construction", CONSTRUCTIONS)
@pytest.mark.parametrize("scheme", RENAMED)
def test_a_construction(construction, scheme):
    text = written(construction, scheme)
    assert relations(text, language="en") == sorted(CONSTRUCTIONS[construction][1].split())
    assert not count(text, language="en").statistics.untaken


@pytest.mark.parametrize("scheme", RENAMED)
def test_the_scheme_and_the_language_are_recognised(scheme):
    statistics = count("".join(written(construction, scheme) for construction in CONSTRUCTIONS)).statistics
    assert (list(statistics.schemes), list(statistics.languages)) == ([scheme], ["en"])


@pytest.mark.parametrize("usual", RENAMED)
def test_files_of_several_schemes_may_be_joined(usual):
    chosen = [name for name, (_, _, arcs, *_) in CONSTRUCTIONS.items() if "agent" not in arcs]  # not all mark agents
    text = "".join(written(construction, scheme) for scheme in RENAMED for construction in chosen)
    expected = Counter(relation for name in chosen for relation in CONSTRUCTIONS[name][1].split() * len(RENAMED))
    assert Counter(relations(text, scheme=usual)) == expected


def test_a_sentence_that_fits_two_schemes_follows_its_file(store, tmp_path):
    ambiguous = sentence("stock/NOUN price/NOUN fall/VERB", "2.nmod 3.nsubj 0.ROOT")
    repeats = 30_000  # enough for a second block
    (tmp_path / "a.conllu").write_text(written("passive", "spacy") + ambiguous * repeats)
    store.load(tmp_path / "a.conllu", memory="256MB")
    rows = store.sql("SELECT relation, count FROM depstore.counts WHERE lemma = 'stock'")
    assert list(map(tuple, rows)) == [("compound", repeats)]
    assert "nmod(price,stock)" in relations(ambiguous)
