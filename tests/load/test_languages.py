"""What the rules do in particular languages."""

import pytest

from tests.load.helpers import count, relations, sentence

EXAMPLES = [
    ("es", "ver/VERB a/ADP el/DET niño/NOUN", "0.root 4.case 4.det 1.obj", "obj(ver,niño)"),
    ("gl", "ver/VERB ao/ADP neno/NOUN", "0.root 3.case 1.obj", "obj(ver,neno)"),
    ("pt", "assistir/VERB ao/ADP jogo/NOUN", "0.root 3.case 1.obj", "prep_a(assistir,jogo)"),
    ("es", "hablar/VERB a/ADP niño/NOUN", "0.root 3.case 1.obl:arg", "prep_a(hablar,niño)"),
    ("pt", "morar/VERB nesta/ADP rua/NOUN", "0.root 3.case 1.nmod", "prep_em(morar,rua)"),
    ("pt", "sair/VERB depois/ADV de/ADP jogo/NOUN", "0.root 1.advmod 4.case 2.obl", "prep_depois_de(sair,jogo)"),
    ("es", "ir/VERB antes/ADV de/ADP cena/NOUN", "0.root 4.advmod 4.case 1.obl", "prep_antes_de(ir,cena)"),
    (
        "es",
        "ir/VERB a/ADP través/NOUN de/ADP río/NOUN",
        "0.root 5.case 2.fixed 2.fixed 1.obl",
        "prep_a_través_de(ir,río)",
    ),
    ("es", "puente/NOUN él/PRON abrir/VERB", "3.nsubj 3.expl:pv 0.root", "nsubj:se(abrir,puente)"),
    ("es", "puente/NOUN él/PRON abrir/VERB", "3.nsubj 3.expl:pass 0.root", "obj(abrir,puente)"),
    ("es", "niño/NOUN él/PRON comer/VERB lo/PRON", "3.nsubj 3.expl:pv 0.root 3.obj", "nsubj(comer,niño)"),
    (
        "es",
        "puente/NOUN ser/AUX construir/VERB por/ADP obrero/NOUN",
        "3.nsubj 3.aux 0.root 5.case 3.obj",
        "nsubj(construir,obrero) obj(construir,puente)",
    ),
    (
        "es",
        "carta/NOUN ser/AUX enviar/VERB a/ADP rey/NOUN",
        "3.nsubj 3.aux 0.root 5.case 3.obj",
        "obj(enviar,carta) prep_a(enviar,rey)",
    ),
    ("es", "parecer/VERB lento/ADJ", "0.root 1.obj", "xcomp(parecer,lento)"),
    ("es", "elegir/VERB el/DET rojo/ADJ", "0.root 3.det 1.obj", "obj(elegir,rojo)"),
    ("es", "libro/NOUN que/SCONJ leer/VERB", "0.root 3.mark 1.acl:relcl", "acl(libro,leer)"),
    ("pt", "livro/NOUN que/PRON ler/VERB", "0.root 3.obj 1.acl:relcl", "obj(ler,livro)"),
    ("de", "laden/VERB gast/NOUN ein/ADP", "0.root 1.obj 1.compound:prt", "obj(einladen,gast)"),
    ("de", "helfen/VERB kind/NOUN/Case=Dat", "0.root 1.obl:arg", "case_dat(helfen,kind)"),
    ("nl", "bellen/VERB arts/NOUN op/ADP", "0.root 1.obj 1.compound:prt", "obj(opbellen,arts)"),
    ("nl", "op_bellen/VERB arts/NOUN op/ADP", "0.root 1.obj 1.compound:prt", "obj(op_bellen,arts)"),
    ("fi", "kissa/NOUN olla/AUX talo/NOUN/Case=Ine", "3.nsubj:cop 3.cop 0.root", "case_ine(kissa,talo)"),
    ("fi", "asua/VERB äiti/NOUN/Case=Gen kanssa/ADP", "0.root 1.obl 2.case", "prep_kanssa(asua,äiti)"),
    ("tr", "kapı/NOUN aç/VERB/Voice=Pass o/PRON", "2.nsubj 3.ccomp 0.root", "obj(aç,kapı)"),
    ("ru", "жить/VERB во/ADP двор/NOUN/Case=Loc", "0.root 3.case 1.obl", "prep_в(жить,двор)"),
    ("ja", "家/NOUN に/ADP は/ADP 住む/VERB", "4.obl 1.case 1.case 0.root", "prep_に(住む,家)"),
    ("ja", "橋/NOUN が/ADP 直す/VERB れる/AUX", "3.nsubj 1.case 0.root 3.aux", "obj(直す,橋)"),
    ("zh", "把/ADP 門/NOUN 打開/VERB", "2.case 3.obl:patient 0.root", "obj(打開,門)"),
    ("ar", "سَكَن/VERB قَد/PART فِي/ADP بَيت/NOUN", "0.root 1.compound:prt 4.case 1.obl", "prep_في(سَكَن,بَيت)"),
    ("tr", "plan/NOUN kabul/NOUN et/VERB", "2.obj 0.root 2.compound:lvc", "obj(kabul_et,plan)"),
    ("el", "παιδί/NOUN έρχομαι/VERB/Voice=Pass", "2.nsubj 0.root", "nsubj(έρχομαι,παιδί)"),
    ("ru", "помогать/VERB друг/NOUN/Case=Dat", "0.root 1.iobj", "iobj(помогать,друг)"),
    ("cs", "přijít/VERB dávno/ADV/Degree=Pos|Polarity=Neg", "0.root 1.advmod", "advmod(přijít,dávno)"),
    ("es", "no/ADV ir/VERB nunca/ADV/Polarity=Neg", "2.advmod 0.root 2.advmod", "advmod(ir,nunca)"),
    ("fr", "ne/ADV faire/VERB pas/ADV pas/NOUN", "2.advmod 0.root 2.advmod 2.obj", "obj(faire,pas)"),
    ("en", "dog/NOUN walk/VERB road/NOUN ./NOUN", "2.nsubj 0.root 2.prt 2.dobj", "nsubj(walk,dog)"),
    ("other", "Rome/PROPN –/SYM Paris/PROPN", "0.root 3.case 1.nmod", "nmod(Rome,Paris)"),
]


@pytest.mark.parametrize(("language", "words", "arcs", "expected"), EXAMPLES, ids=[each[0] for each in EXAMPLES])
def test_a_construction(language, words, arcs, expected):
    assert relations(sentence(words, arcs), language=language) == expected.split()


@pytest.mark.parametrize(
    ("language", "lemmas"),
    [
        ("other", "a dog chase a cat"),
        ("en", "a dog be a pet"),
        ("en", "the coach run the team " * 10),
        ("es", "el perro y el gato"),
        ("pt", "o cão dormir em o jardim"),
        ("gl", "o can non durmir en unha casa"),
        ("fr", "le chien dormir dans le jardin"),
        ("de", "der hund schlafen in der garten"),
        ("it", "il cane dormire in il giardino"),
        ("la", "canis et lepus in silva sum"),
        ("ca", "el gat dormir amb el gos i el ocell"),
        ("other", "bird sing"),
        ("other", "a kutya lát a macska fut haza " * 10),
    ],
)
def test_the_language_of_one_sentence(language, lemmas):
    text = sentence(" ".join(f"{lemma}/X" for lemma in lemmas.split()), "0.root " * len(lemmas.split()))
    assert list(count(text).statistics.languages) == [language]
