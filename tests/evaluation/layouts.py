"""Small sets of our own in each published layout, over the sample corpus's words. The ratings are model-labelled."""

VERB_PAIRS = [  # subject, verb, object, another verb, rating
    ("coach", "run", "team", "manage", 7),
    ("computer", "run", "program", "execute", 6),
    ("coach", "run", "team", "execute", 2),
    ("computer", "run", "program", "manage", 1),
]
PARSE = """\
the 2 det|coach 5 nsubj|can 5 aux|not 5 neg|run 0 root|teams 5 dobj
the 2 det|computers 3 nsubj|ran 0 root|it 3 dobj
the 2 det|computer 3 nsubj|ran 0 root|programs 3 dobj"""


def _each_twice(header, line):
    """Two raters, the second of whom gives a point less."""
    rows = (line.format(*row[:4], rating=row[4] - rater, who=rater) for row in VERB_PAIRS for rater in (0, 1))
    return "\n".join([header, *rows])


def _conll():
    def token(number, form, head, label):
        return f"{number}\t{form}\t_\t_\t_\t_\t{head}\t{label}\t-1\t_\n"

    sentences = (enumerate(sentence.split("|"), 1) for sentence in PARSE.splitlines())
    return "\n".join("".join(token(number, *each.split()) for number, each in words) for words in sentences)


_KS = _each_twice(
    "annotator subject1 verb1 object1 subject2 verb2 object2 score", "0{who} {0} {1} {2} {0} {3} {2} {rating}"
)
FILES = {
    "gs2011/GS2011data.txt": _each_twice(
        "participant verb subject object landmark input hilo", "participant{who} {1} {0} {2} {3} {rating} HIGH"
    ),
    "gs2012/GS2012data.txt": _each_twice(
        "sentence_id annotator_id adj_subj subj landmark verb adj_obj obj annotator_score",
        "1 {who} new {0} {1} {3} large {2} {rating}",
    ),
    "ml2008/mitchell_lapata_acl08.txt": _each_twice(
        "participant verb noun landmark input hilo", "participant{who} {1} {0} {3} {rating} low"
    ),
    "ml2010/share.html": _each_twice(
        "participant type ver s1lemma1 s1lemma2 s2lemma1 s2lemma2 rating",
        "participant{who} verbobjects 2 {2} {1} {2} {3} {rating}",
    )
    + "\nparticipant1 adjectivenouns 0 hot coffee strong tea 6\nparticipant1 adjectivenouns 0 hot coffee old bus 1"
    "\nparticipant1 compoundnouns 1 team coach club manager 6\nparticipant1 compoundnouns 1 team coach park mouse 1\n",
    "ks2014/emnlp2013_turk.txt": _KS,
    "ks2014/emnlp2013_ml.txt": _KS,
    "relpron/relpron.dev": "SBJ cat_N: dog_N that chase_V mouse_N\nOBJ coffee_N: water_N that student_N drink_V\n"
    "OBJ coffee_N: water_N that barista_N pour_V\n",
    "sp10k/nsubj_annotation.txt": "drink\tstudent\t9.0\ndrink\trifle\t0.5\n",
    "sp10k/dobj_annotation.txt": "drink\tcoffee\t9.0\ndrink\trifle\t0.5\n",
    "sp10k/amod_annotation.txt": "coffee\thot\t9.0\ncoffee\tyoung\t0.5\n",
    "sp10k/nsubj_amod_annotation.txt": "manage\texperienced\t9.0\nmanage\thot\t0.5\n",
    "sp10k/dobj_amod_annotation.txt": "drink\thot\t9.0\ndrink\tyoung\t0.5\n",
    "simlex999/SimLex-999.txt": "word1\tword2\tPOS\tSimLex999\tconc(w1)\tconc(w2)\tconcQ\tAssoc(USF)\tSimAssoc333\t"
    "SD(SimLex)\r\ncar\ttruck\tN\t8.5\t1\t1\t1\t1\t1\t1\r\ndrink\tfire\tV\t0.5\t1\t1\t1\t1\t1\t1\r\n",
    "reddy2011/MeanAndDeviations.clean.txt": "#word\tWord1_mean Word1_std Word2_mean Word2_std Cpd_mean Cpd_std "
    "mean1*mean2\nteam-n coach-n\t1 1 1 1 4.5 1 1\nhot-j dog-n\t1 1 1 1 0.5 1 1\n",
    "nctti/data_en.tsv": '"compound"\t"CompScale"\t"CompType"\n"hot coffee"\t"C"\t"4.5"\t\t\n"red truck"\t"NC"\t0.5\n'
    '"small fry"\t"NC"\t\t"1.0"\n',
    "dtfit/TypicalityRatings_Triples.sentences": "SUBJECT\tVERB\tOBJECT\ttypicality\tmean_rat\tstd_rat\tsentence\n"
    "cat\tchase\tmouse\tT\t6.5\t1\tThe cat chased the mouse .\n"
    "cat\tchase\tprogram\tAT\t1.5\t1\tThe cat chased the program .\n",
    "gamallo2021/golden-en_svo.txt": "".join(f"{s}@{v}@{o} {s}@{w}@{o} {mean} \n" for s, v, o, w, mean in VERB_PAIRS),
    "gamallo2021/golden-es_svo.txt": "niño@leer@libro niño@ver@libro @1.5\n" * 2,
    "lexsub2007/lst_all.conll": _conll(),
    "lexsub2007/lst_all.preprocessed": "run.v\t1\t3\tthe coach cannot run teams\n"
    "run.n.v\t2\t2\tthe computers ran it \udce9\nrun.v\t3\t2\tthe computer ran programs\n",
    "lexsub2007/lst.gold.candidates": "run.v::manage;execute;zorble;carry out\nrun.n::execute;drink\n",
    "lexsub2007/lst_trial.gold": "run.v 1 :: manage 3;be in charge of 1;\nrun.v 3 :: execute 2;\n",
    "lexsub2007/lst_test.gold": "run.n.v 2 :: execute 1;\nrun.v 3 :: carry out 2;\n",
}

USE_SETS = ("wic", "coarsewsd", "scws", "sawc")
MANAGING = ["coach team", "director company", "manager club", "coach club", "director business"]
EXECUTING = ["computer program", "server application", "computer script", "machine program", "server software"]
BUSINESS, COMPUTING = (
    ["The {} ran the {} .".format(*each.split()) for each in sense] for sense in (MANAGING, EXECUTING)
)
RUNS = [  # two uses of "ran", and whether they have the same sense
    (BUSINESS[0], BUSINESS[3], True),
    (BUSINESS[1], COMPUTING[0], False),
    (COMPUTING[0], COMPUTING[3], True),
    (BUSINESS[2], COMPUTING[1], False),
]
AS_OBJECT = [f"the {noun} {verb} the club ." for noun in ("coach", "manager") for verb in ("managed", "led", "ran")]
AS_SUBJECT = [f"the club {verb} the {noun} ." for noun in ("coach", "director") for verb in ("hired", "fired", "paid")]


def _scws(number, a, b, is_same):
    contexts = (f"It rained . {each.replace('ran', '<b> ran </b>')} Why ? Nobody" for each in (a, b))
    ratings = [8, 9] * 5 if is_same else [1, 2] * 5
    return "\t".join(map(str, [number, "run", "v", "run", "v", *contexts, sum(ratings) / 10, *ratings])) + "\n"


for _part, _pairs in (("train", RUNS), ("dev", RUNS[:2])):
    FILES[f"wic/{_part}.data.txt"] = "".join(f"run\tV\t2-2\t{a}\t{b}\n" for a, b, _ in _pairs)
    FILES[f"wic/{_part}.gold.txt"] = "".join("T\n" if is_same else "F\n" for _, _, is_same in _pairs)
for _part, _some in (("train", slice(4)), ("test", slice(4, None))):
    _senses = AS_OBJECT[_some], AS_SUBJECT[_some]
    for _word in ("club", "zorble"):
        _uses = [(sense, text.replace("club", _word)) for sense, texts in enumerate(_senses) for text in texts]
        FILES[f"coarsewsd/{_word}/{_part}.data.txt"] = "".join(f"{t.split().index(_word)}\t{t}\n" for _, t in _uses)
        FILES[f"coarsewsd/{_word}/{_part}.gold.txt"] = "".join(f"{sense}\r\n" for sense, _ in _uses)
FILES["scws/ratings.txt"] = "".join(_scws(number, *row) for number, row in enumerate(RUNS, 1))
FILES["sawc/sawc_avg_relatedness.csv"] = '"","Word","Sentence_1","Sentence_2","mean_relatedness"\n' + "".join(
    f'"{number}","club","{a}","{b}",{mean}\n'
    for number, (a, b, mean) in enumerate(
        [(AS_OBJECT[0], AS_OBJECT[3], 5), (AS_OBJECT[1], AS_SUBJECT[1], 2), (AS_SUBJECT[0], AS_SUBJECT[3], 4.5)], 1
    )
)
_LEMMAS = {"ran": "run", "led": "lead", "paid": "pay", "managed": "manage", "hired": "hire", "fired": "fire"}


def parse(text):
    """A parser of sentences such as "The coach ran the team ." and no others."""
    shape = [("DET", 2, "det"), ("NOUN", 3, "nsubj"), ("VERB", 0, "root"), ("DET", 5, "det"), ("NOUN", 3, "obj")]
    tokens = enumerate(zip(text.split(), [*shape, ("PUNCT", 3, "punct")], strict=True), 1)
    return [
        {"id": n, "form": form, "lemma": _LEMMAS.get(form, form.lower()), "upos": tag, "head": head, "deprel": label}
        for n, (form, (tag, head, label)) in tokens
    ]


def write_sets(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode(errors="surrogateescape"))
    return folder
