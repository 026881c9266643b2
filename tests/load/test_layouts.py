"""Every layout gives the counts of the same sentences in CoNLL-U, or a refusal that says what to do."""

import io
import random

import pandas as pd
import polars as pl
import pytest
from click.testing import CliRunner

from depstore.cli import depstore as command
from depstore.errors import InputError, UsageError
from depstore.load._sources.streams import Rewound
from tests.load import layouts
from tests.load.helpers import count, relations, sentence
from tests.load.test_limits import Endless
from tests.paths import CASES, WILD

ODD = "".join(
    f"{number}\t{form}\t{form}\t{tag}\t{xpos}\t_\t{0 if number == 1 else 1}\t{label}\t_\t_\n"
    for number, (form, tag, xpos, label) in enumerate(
        [
            ("R&D", "PROPN", "NNP", "root"),
            ("NA", "PROPN", "NNP", "appos"),
            ('5"x', "NOUN", "NN", "conj"),
            *((mark, "PUNCT", ",", "punct") for mark in '",;#<"'),
        ],
        1,
    )
)
BASE = (CASES / "base.conllu").read_text("utf-8") + ODD
SENTENCES = layouts.sentences_of(BASE)
WRITERS = layouts.WRITERS | layouts.PENN_WRITERS
COUNTS = "SELECT lemma, pos, relation, direction, other, count FROM depstore.counts WHERE corpus = %s"
PIECES = [
    b"\t",
    b"\n",
    b"\n\n",
    b'"',
    b'""',
    b",",
    b"<",
    b">",
    b"<s>\n",
    b"<g/>\n",
    b"&",
    b"#",
    b"\0",
    b"\xff",
    b"0",
    b"7",
    b"",
]


def written(name):
    data = WRITERS[name](SENTENCES)
    return data if isinstance(data, bytes) else data.encode()


def counts(store, corpus):
    return set(map(tuple, store.sql(COUNTS, [corpus])))


@pytest.mark.parametrize("name", WRITERS)
def test_a_layout_gives_the_counts_of_conllu(name):
    data, settled = written(name), {"language": "en", "scheme": "ud2", "marks": ()}
    assert count(data)[:2] == count(BASE)[:2]
    assert count(data, 200, **settled).content == count(data, **settled).content
    if name in ("korp", "sketch engine", "udpipe csv", "udpipe tsv", "docbin"):
        assert count(data).examples == count(layouts.conll(SENTENCES, " ".join(layouts.NAMES))).examples
    if name != "docbin":
        assert count(b"\xef\xbb\xbf" + data.replace(b"\r", b"").replace(b"\n", b"\r\n").rstrip())[:2] == count(BASE)[:2]


@pytest.mark.parametrize("name", ["korp", "udpipe csv", "udpipe tsv", "depcc", "sketch engine", "docbin"])
def test_mutated_bytes_load_or_are_refused(name):
    chance, whole, outcomes = random.Random(name), written(name), set()
    for _ in range(40):
        data = bytearray(whole)
        for _ in range(chance.randint(0, 3)):
            place = chance.randrange(len(data))
            data[place : place + chance.choice([0, 1, 30])] = chance.choice(PIECES)
        results = []
        for size in (2000, 1 << 20):
            try:
                results.append(count(bytes(data), size, language="en", scheme="ud2", marks=(), skip_bad=True).content)
            except InputError as error:
                results.append(error.cause)
        assert results[0] == results[1], data
        outcomes.add(str(results[0]))
    assert len(outcomes) > 1


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("korp", b"\tbridge\t", b"\t", "the row has 9 columns where 10"),
        ("udpipe csv", b",bridge,NOUN,", b",bridge,NOUN,x,", "the row has 15 columns where 14"),
        ("wacky", b"\tbridge\tNN\t3\t5", b"\tbridge\tNN\t3\t50", "HEAD 50"),
        ("corenlp", b"\tbridge\tNN", b"\tbridge\tNoun2", "UPOS 'Noun2'"),
        ("depcc", b"\tbridge\t", b"\tbr\xffdge\t", "encoding"),
    ],
)
def test_a_fault_has_the_line_of_the_file(name, old, new, cause):
    data = written(name)
    line = data[: data.index(old)].count(b"\n") + 1
    with pytest.raises(InputError, match=f"line {line}: .*{cause}"):
        count(data.replace(old, new, 1))
    assert count(data.replace(old, new, 1), skip_bad=True).statistics.skipped == 1


@pytest.mark.parametrize("start", ["<s>\nDogs\tdog\tNNS\t1\t0\tROOT\n", "id,form,upos,head,deprel\n1,a,NOUN,0,root\n"])
@pytest.mark.parametrize("piece", [b"x", b"\n", b"<p>\n", b'"', b"2,a,NOUN,1,dep\n", b"# a\n"])
def test_an_endless_layout_is_refused(start, piece):
    with pytest.raises(InputError, match="limit"):
        count(Rewound(start.encode(), io.BufferedReader(Endless(piece))), skip_bad=True)


def vertical(*rows, copies=1):
    return ("<s>\n" + "".join("\t".join(row.split()) + "\n" for row in rows) + "</s>\n") * copies


@pytest.mark.parametrize("delimiter", " ,\t")
def test_the_quotes_and_row_names_of_write_table(delimiter):
    rows = [("Dogs", "dog", "NOUN"), ("bark", "bark", "VERB"), ('\\"', '\\"', "PUNCT"), ("\\", "\\", "SYM")]
    lines = [['"sentence"', '"token_id"', '"token"', '"lemma"', '"pos"', '"head_token_id"', '"dep_rel"', '"entity"']]
    for number, (row, label) in enumerate(zip(rows, ("nsubj", "ROOT", "punct", "dep"), strict=True), 1):
        cells = [f'"{cell}"' for cell in row]
        lines.append([f'"{number}"', '"Dogs \\", bark \\" too"', str(number), *cells, "2", f'"{label}"', '""'])
    text = "".join(delimiter.join(line) + "\n" for line in lines)
    assert relations(text) == ["nsubj(bark,dog)"]
    assert count(text).examples == {b'Dogs bark " \\'}


def test_sentences_that_nothing_parts_are_refused():
    rows = "{0},Dogs,dog,NOUN,2,nsubj\n{0},bark,bark,VERB,0,root\n"
    rows = rows.format(1) + rows.format(2).replace("bark", "run")
    with pytest.raises(InputError, match="where a sentence ends"):
        count("doc_id,word,lemma,pos,head,dep\n" + rows)
    with pytest.raises(InputError, match="where a sentence ends"):
        count("<text>\n" + "Dogs\tdog\tNOUN\t2\tnsubj\nbark\tbark\tVERB\t0\troot\n" * 2)
    assert relations("sentence,word,lemma,pos,head,dep\n" + rows) == ["nsubj(bark,dog)", "nsubj(run,dog)"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["Dogs dogs dog NNS 1 2 nsubj", "barked barked bark VBD 2 0 ROOT"], "nsubj(bark,dog)"),
        (
            ["Dogs dog dog NOUN _ 1 2 nsubj |", "bark bark bark VERB _ 2 0 root |", "7 7 7 NUM _ 3 2 obl |"],
            "nsubj(bark,dog)",
        ),
        (["serve serve VB 1 0 root", "x caf&#233;&#x20AC;&#128512;&#x; NN 2 1 dobj"], "obj(serve,café€😀&#x;)"),
        (["osti ostaa V 1 0 ROOT", "kahvikupin kahvi|kuppi N 2 1 dobj"], "obj(ostaa,kahvikuppi)"),
        (["fiel fallen|fällen VVFIN 1 0 ROOT", "Baum Baum NN 2 1 sb"], "nsubj(fallen,baum)"),
        (["il il ART 1 2 det", "cane cane NOUN 2 3 nsubj", "corre correre VER:fin 3 0 root"], "nsubj(correre,cane)"),
    ],
)
def test_the_columns_and_lemmas_of_vertical_files(rows, expected):
    assert relations(vertical(*rows, copies=2)) == [expected] * 2


def test_turku_marks_names_and_kaist_labels_places_as_clauses():
    turku = vertical("Liisa Liisa N SUBCAT_Prop|CASE_Nom 1 2 nsubj", "juo juoda V VOICE_Act 2 0 ROOT")
    assert ("Liisa", "PROPN") in count(turku).words
    kaist = vertical("학교에서 학교+에서 ADV ncn+jca 1 2 advcl", "먹다 먹+다 VERB pvg+ef 2 0 root")
    assert relations(kaist, columns="form,lemma,upos,xpos,id,head,deprel") == ["prep_에서(먹,학교)"]


def test_corenlp_may_leave_words_out_of_a_tree_but_not_all():
    rows = "1\tDogs\tdog\tNNS\tO\t2\tnsubj\n2\tbark\tbark\tVBP\tO\t0\tROOT\n3\t.\t.\t.\tO\t_\t_\n\n"
    assert relations(rows) == ["nsubj(bark,dog)"]
    with pytest.raises(InputError, match="no HEAD"):
        count(rows * 9 + "1\tDogs\tdog\tNNS\tO\t_\t_\n")


def test_booknlp_counts_on_through_its_book():
    names = "sentence_ID token_ID_within_document word lemma POS_tag dependency_relation syntactic_head_ID"
    rows = [
        "0 0 Dogs dog NOUN nsubj 1",
        "0 1 bark bark VERB ROOT 1",
        "1 2 Cats cat NOUN nsubj 3",
        "1 3 eat eat VERB ROOT 3",
    ]
    assert relations("\n".join([names, *rows]).replace(" ", "\t")) == ["nsubj(bark,dog)", "nsubj(eat,cat)"]


def test_lemmas_between_bars_show_their_language():
    rows = ("The |the| DET 1 2 det", "dog |dog| NOUN 2 4 nsubj", "has |have| AUX 3 4 aux", "run |run| VERB 4 0 root")
    assert list(count(vertical(*rows)).statistics.languages) == ["en"]


def test_more_columns_named_than_a_table_has():
    with pytest.raises(InputError, match="where --columns names 5"):
        count("a,b,c\n", columns="head,deprel,form,lemma,upos")


def test_a_table_may_hold_line_breaks_and_row_names():
    rows = [["token_id", "token", "lemma", "pos", "head_token_id", "dep_rel"]]
    rows += [
        [1, "Dogs", "dog", "NOUN", 3.0, "nsubj"],
        [2, "\n", "\n", "SPACE", 1.0, ""],
        [3, "bark", "bark", "VERB", 3.0, "ROOT"],
    ]
    named = [rows[0], *([number, *row] for number, row in enumerate(rows[1:] * 3))]
    for delimiter in ",\t":
        assert relations(layouts.table(rows, delimiter=delimiter)) == ["nsubj(bark,dog)"]
        assert relations(layouts.table(named, delimiter=delimiter)) == ["nsubj(bark,dog)"] * 3


@pytest.mark.parametrize(
    "names",
    ["ID FORM LEMMA LEMMA XPOS XPOS _ _ HEAD HEAD DEPREL DEPREL _ _", "ID FORM _ LEMMA _ XPOS _ _ _ HEAD _ DEPREL _ _"],
)
def test_conll_2009_is_refused_with_columns_that_work(names):
    text = layouts.conll(SENTENCES, names)
    with pytest.raises(InputError, match="CoNLL-2009") as refusal:
        count(text)
    assert count(text, columns=refusal.value.remedy.split()[-1])[:2] == count(BASE)[:2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sold\tbaker/NN/nsubj/2 sold/VBD/ROOT/0\t12\t1990,12\n", "syntactic n-grams"),
        ("<text>\n<s>\nDogs\tNNS\tdog\nbark\tVVP\tbark\n</s>\n", "vertical file shows no HEAD or DEPREL"),
        ("<text>\n<s>\nDogs\nbark\n</s>\n", "vertical file with no tab"),
        ("doc_id,token,lemma,pos\na,Dogs,dog,NOUN\n", "header names no HEAD or DEPREL"),
        ('<?xml version="1.0"?>\n<root>\n<sentence id="1">\n', "XML"),
    ],
)
def test_what_holds_no_parse_is_refused_by_name(text, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        count(text)
    assert "download" not in str(refusal.value)


@pytest.mark.parametrize(
    ("words", "arcs", "expected"),
    [
        (
            "old/ADJ stone/NOUN bridge/NOUN have/VERB be/VERB repair/VERB/VerbForm=Part by/ADP worker/NOUN",
            "3.NMOD 3.NMOD 4.SBJ 0.ROOT 4.VC 5.VC 6.LGS 7.PMOD",
            "amod(bridge,old) compound(bridge,stone) obj(repair,bridge) nsubj(repair,worker)",
        ),
        (
            "Ann/PROPN 's/PART dog/NOUN be/VERB sleep/VERB/VerbForm=Ger now/ADV in/ADP bed/NOUN",
            "3.NMOD 1.NMOD 4.SBJ 0.ROOT 4.VC 5.TMP 5.ADV 7.PMOD",
            "nmod:poss(dog,Ann) nsubj(sleep,dog) advmod(sleep,now) prep_in(sleep,bed)",
        ),
        (
            "dog/NOUN which/PRON bark/VERB want/VERB to/ADP eat/VERB meat/NOUN and/CCONJ fish/NOUN",
            "4.SBJ 3.SBJ 1.NMOD 0.ROOT 6.VMOD 4.OBJ 6.OBJ 7.CC 7.COORD",
            "nsubj(bark,dog) nsubj(want,dog) xcomp(want,eat) nsubj(eat,dog) obj(eat,meat) obj(eat,fish) "
            "conj(meat,fish)",
        ),
        (
            "the/DET soup/NOUN be/VERB very/ADV hot/ADJ and/CCONJ salty/ADJ",
            "2.NMOD 3.SBJ 0.ROOT 5.AMOD 3.PRD 5.COORD 6.CONJ",
            "nsubj(hot,soup) advmod(hot,very) nsubj(salty,soup) conj(hot,salty)",
        ),
        (
            "der/DET alt/ADJ brot/NOUN werden/AUX von/ADP der/DET bäcker/NOUN verkaufen/VERB/VerbForm=Part",
            "3.nk 3.nk 4.sb 0.ROOT 8.sbp 7.nk 5.nk 4.oc",
            "amod(brot,alt) obj(verkaufen,brot) nsubj(verkaufen,bäcker)",
        ),
        (
            "Ann/PROPN haben/AUX der/DET kind/NOUN/Case=Dat brot/NOUN und/CCONJ käse/NOUN geben/VERB/VerbForm=Part",
            "2.sb 0.ROOT 4.nk 8.da 8.oa 5.cd 6.cj 2.oc",
            "nsubj(geben,Ann) case_dat(geben,kind) obj(geben,brot) obj(geben,käse) conj(brot,käse)",
        ),
        (
            "der/DET mann/NOUN der/PRON gast/NOUN laden/VERB ein/ADP sein/AUX nicht/PART müde/ADJ",
            "2.nk 7.sb 5.sb 5.oa 2.rc 5.svp 0.ROOT 7.ng 7.pd",
            "nsubj(einladen,mann) obj(einladen,gast) nsubj(müde,mann)",
        ),
        ("der/DET tür/NOUN sein/AUX öffnen/VERB/VerbForm=Part", "2.nk 3.sb 0.ROOT 3.pd", "obj(öffnen,tür)"),
        (
            "man/NOUN say/VERB that/SCONJ dog/NOUN bark/VERB",
            "2.SBJ 0.ROOT 2.OBJ 5.SBJ 3.SUB",
            "nsubj(say,man) ccomp(say,bark) nsubj(bark,dog)",
        ),
        ("kissa/NOUN asua/VERB talo/NOUN/Case=Ine", "2.nsubj 0.ROOT 2.nommod", "nsubj(asua,kissa) case_ine(asua,talo)"),
    ],
)
def test_the_labels_of_wacky_tiger_and_turku(words, arcs, expected):
    language = "en" if "SBJ" in arcs else None
    assert relations(sentence(words, arcs), language=language) == sorted(expected.split())


@pytest.mark.parametrize("name", ["korp", "udpipe csv"])
def test_all_that_works_on_conllu_works_on_a_layout(store, tmp_path, name):
    path = tmp_path / ("a.vrt" if name == "korp" else "a.csv")
    path.write_bytes(written(name))
    store.load([tmp_path, WILD / "pukwac.vert"], "c")
    (hit,) = store["c"].concordance("bridge").records()
    assert (hit["document"], hit["sent_id"]) == ("t0", "s0")
    assert path.read_text("utf-8").split("\n")[hit["line"] - 1].count("The") >= 1
    assert store.subcorpus("c", "odd", where={"genre": "a & 1"}).sentences == len(SENTENCES) // 2
    assert "bridge" in [row["lemma"] for row in store["c"].contextualize(path).tokens.records()]
    store.remove("c", WILD / "pukwac.vert")
    store.recount("c")
    (tmp_path / "base.conllu").write_text(BASE, "utf-8")
    store.load(tmp_path / "base.conllu", "plain")
    assert counts(store, "c") == counts(store, "plain")
    assert not store.load(path, "plain").loaded


def test_data_frames_and_parquet(store, tmp_path):
    names, *rows = layouts.udpipe_rows(SENTENCES)
    frame = pd.DataFrame(rows, columns=names).astype({"token_id": int, "head_token_id": float, "upos": "category"})
    frame.to_parquet(tmp_path / "a.parquet")
    store.load(frame, "pandas")
    store.load([pl.DataFrame(rows, names, orient="row", infer_schema_length=None)], "polars")
    store.load(tmp_path / "a.parquet", "parquet")
    assert counts(store, "pandas") == counts(store, "polars") == counts(store, "parquet")
    assert sum(row[-1] for row in counts(store, "pandas")) == 2 * count(BASE).dependencies.total()
    assert len(store["pandas"].contextualize(frame).tokens) == count(BASE).words.total()


def test_named_columns_and_forms(store, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(command, ["load", *map(str, arguments), "--db", store.url, "--corpus", "c"])

    path = tmp_path / "a.txt"
    path.write_text(layouts.conll(SENTENCES, "DEPREL HEAD XPOS FORM"), "utf-8")
    assert "--columns" in run(path).output
    assert "name no head" in run(path, "--columns", "deprel,_,xpos,form").output
    assert "--forms" in run(path, "--columns", "deprel,head,xpos,form").output
    assert run(path, "--columns", "deprel,head,xpos,form", "--forms").exit_code == 0
    store.load(WILD / "korp.vrt", "c")
    assert {("repaired", "nsubj", "workers"), ("sold", "nsubj", "bakers")} <= {row[0:5:2] for row in counts(store, "c")}
    assert len(store["c"].contextualize(path, columns="deprel,head,xpos,form").tokens) == count(BASE).words.total()
    store.load(WILD / "korp.vrt", "lemmas")
    with pytest.raises(UsageError, match="counts lemmas"):
        store.load(WILD / "pukwac.vert", "lemmas", forms=True)
