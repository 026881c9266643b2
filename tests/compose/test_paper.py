"""The `paper` recipe, from CoNLL-U through PostgreSQL, against the paper's tables and a plain reference."""

import math
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from depstore import Context, Word
from tests.compose import reference
from tests.storage.helpers import write_corpus
from tests.workbench.corpora import conllu


def weights(vector):
    return dict(vector.top(None))


def counted(store, tmp_path, sentences):
    path = tmp_path / "table.conllu"
    path.write_text(conllu(sentence for sentence, times in sentences.items() for _ in range(times)))
    store.load(path, "table")
    store["table"].reweigh(measure="count")
    return store["table"]


def test_table_1_red_in_red_car(store, tmp_path):
    table = {"red": {"car": 5, "pencil": 2, "idea": 1, "book": 2}, "white": {"car": 2, "book": 1}}
    table["vague"] = {"idea": 7, "book": 2}
    sentences = {f"{a}//ADJ/2/amod {n}//NOUN/0/root": count for a in table for n, count in table[a].items()}
    corpus = counted(store, tmp_path, sentences)
    car, book = (Context("amod", "up", Word(noun, "NOUN")) for noun in ("car", "book"))

    assert weights(corpus.indirect_vector("car", "amod", "red", recipe="paper")) == {car: 2, book: 1}
    assert corpus.compose("amod(car, red)", recipe="paper")["red"].top(None) == [(car, 10), (book, 2)]


def test_table_2_run_in_horses_run(store, tmp_path):
    shapes = (
        "horse//NOUN/2/nsubj {}//VERB/0/root",
        "{}//VERB/0/root program//NOUN/1/obj",
        "{}//VERB/0/root in//ADP/3/case prairie//NOUN/1/obl",
        "{}//VERB/0/root with//ADP/3/case gas//NOUN/1/obl",
    )
    table = {"run": (3, 5, 2, 3), "eat": (5, 0, 1, 0), "sleep": (1, 0, 1, 0)}
    sentences = {shape.format(verb): n for verb in table for shape, n in zip(shapes, table[verb], strict=True)}
    corpus = counted(store, tmp_path, sentences)
    horse, prairie = (
        Context("nsubj", "down", Word("horse", "NOUN")),
        Context("prep_in", "down", Word("prairie", "NOUN")),
    )

    assert weights(corpus.indirect_vector("horse", "nsubj", "run", inverse=True, recipe="paper")) == {
        horse: 6,
        prairie: 2,
    }
    sense = corpus.compose("nsubj(run, horse)", recipe="paper")["run"]
    assert sense.top(None) == [(horse, 18), (prairie, 4)]
    assert (sense.measure, sense.top_r, sense.recipe.name) == ("count", 500, "paper")


@pytest.fixture(scope="module")
def pruned(common_store, tmp_path_factory):
    """A corpus whose R is low enough to leave attested words out of classes, and its vectors by the reference."""
    path = tmp_path_factory.mktemp("pruned") / "corpus.conllu"
    write_corpus(path, 1500, seed=1)
    common_store.load(path, "pruned")
    common_store["pruned"].reweigh(top=9)
    return common_store["pruned"], reference.direct_vectors(common_store, "pruned")


NOUNS = [Word("Zoë", "PROPN"), *(Word(lemma, "NOUN") for lemma in ("cat", "run", "zebra", "ab", "noun0", "noun1"))]
VERBS = [Word(lemma, "VERB") for lemma in ("see", "run", "eat", "verb0")]
ADJECTIVES = [Word(lemma, "ADJ") for lemma in ("big", "old")]
graphs = st.lists(
    st.tuples(st.sampled_from(["nsubj", "obj"]), st.sampled_from(VERBS), st.sampled_from(NOUNS))
    | st.tuples(st.just("amod"), st.sampled_from(NOUNS), st.sampled_from(ADJECTIVES)),
    min_size=1,
    max_size=5,
    unique_by=lambda dependency: dependency[1:],
)


@settings(max_examples=150)
@given(graphs, st.sampled_from(["left-to-right", "right-to-left", "listed"]), st.sampled_from(["multiply", "add"]))
def test_any_graph_composes_as_the_equations_say(pruned, dependencies, order, operator):
    corpus, vectors = pruned
    in_order = dependencies[::-1] if order == "right-to-left" else dependencies
    senses = corpus.compose(dependencies, recipe="paper", order=order, operator=operator)
    expected = reference.compose(vectors, in_order, getattr(reference, operator))
    assert len(senses) == len(expected)
    for word, sense in expected.items():
        assert weights(senses[word]) == pytest.approx(sense, rel=1e-9)


def test_read_outs_and_partial_compositions(store, tmp_path):
    write_corpus(tmp_path / "a.conllu", 1500, seed=1)
    store.load(tmp_path / "a.conllu", "a")
    store["a"].reweigh(measure="count")
    corpus, vectors = store["a"], reference.direct_vectors(store, "a")
    a, b = ([("nsubj", VERBS[n], NOUNS[n + 1]), ("obj", VERBS[n], NOUNS[n + 3])] for n in (0, 2))

    def cosines(steps):
        """Of the heads, and of the last dependents."""
        one, other = (reference.compose(vectors, [phrase[step] for step in steps]) for phrase in (a, b))
        return [reference.cosine(one[a[steps[-1]][side]], other[b[steps[-1]][side]]) for side in (1, 2)]

    def similarity(**options):
        return corpus.similarity(a, b, recipe="paper", **options)

    forward, backward = cosines([0, 1]), cosines([1, 0])
    assert backward[0] != pytest.approx(backward[1])
    assert similarity(readout="head") == pytest.approx(backward[0])
    assert similarity(readout="dependent") == pytest.approx(backward[1])
    assert similarity(order="left-to-right") == pytest.approx(sum(forward) / 2)
    assert similarity(order="both") == pytest.approx(sum(forward + backward) / 4)
    assert similarity(order="left-to-right", steps=1, readout="dependent") == pytest.approx(cosines([0])[1])
    assert similarity(steps=1, readout="head") == pytest.approx(cosines([1])[0])


@pytest.mark.parametrize("order", ["left-to-right", "right-to-left"])
@pytest.mark.parametrize("sizes", [{"class_size": 501, "sense_size": 200}, {"class_size": 2, "sense_size": 8}], ids=str)
def test_depfunc_computes_what_the_papers_program_does(store, tmp_path, order, sizes):
    write_corpus(tmp_path / "a.conllu", 1500, seed=1)
    store.load(tmp_path / "a.conllu", "a")
    store["a"].reweigh("log_dice")  # every cell then has a positive weight
    corpus, vectors = store["a"], reference.direct_vectors(store, "a")
    clauses = [[("nsubj", verb, NOUNS[n + 1]), ("obj", verb, NOUNS[n + 3])] for n, verb in enumerate(VERBS)]
    ordered = [clause if order == "left-to-right" else clause[::-1] for clause in clauses]
    expected = [reference.depfunc(vectors, clause, **sizes) for clause in ordered]
    options = {"recipe": "depfunc", "order": order, **sizes}
    for clause, ((_, verb, _), (_, _, last)), (head, dependent) in zip(clauses, ordered, expected, strict=True):
        senses = corpus.compose(clause, **options)
        assert weights(senses[verb]) == pytest.approx(head)
        assert weights(senses[last]) == pytest.approx(dependent)
    seen = set()
    for (a, ours), (b, theirs) in combinations(zip(clauses, expected, strict=True), 2):
        head, dependent = (reference.binary_cosine(*pair, 6) for pair in zip(ours, theirs, strict=True))
        scores = [corpus.similarity(a, b, readout=each, **options) for each in ("head", "dependent", "sentence")]
        assert scores == pytest.approx([head, dependent, (head + dependent) / 2 if dependent else head])
        seen.update(scores)
    assert len(seen) > 1


def test_neighbours_are_the_highest_cosines(pruned):
    corpus, vectors = pruned
    cat = NOUNS[1]
    expected = {word: reference.cosine(vectors[cat], vectors[word]) for word in vectors if word.space == "noun"}
    expected = {word: score for word, score in expected.items() if score > 0 and word != cat}
    found = corpus.most_similar(cat, None, recipe="paper")
    assert dict(found) == pytest.approx(expected, rel=1e-5)
    assert [score for _, score in found] == sorted(dict(found).values(), reverse=True)


def test_min_contexts_keeps_rare_words_out_of_classes_and_neighbours(pruned, common_store):
    corpus, vectors = pruned
    sizes = {
        Word(*row[:2]): row[2]
        for row in common_store.sql("SELECT lemma, pos, contexts FROM depstore.words WHERE corpus = 'pruned'")
    }
    common = {word: vector for word, vector in vectors.items() if sizes[word] >= 22}
    context = Context("obj", "up", VERBS[0])
    found = weights(corpus.indirect_vector(VERBS[0], "obj", NOUNS[1], recipe="paper", min_contexts=22))
    assert found == pytest.approx(dict(reference.indirect(common, context, NOUNS[1])))
    assert found != pytest.approx(dict(reference.indirect(vectors, context, NOUNS[1])))
    assert {word for word, _ in corpus.most_similar(NOUNS[1], None, min_contexts=22)} < set(common)


def test_lemma_rel_gives_each_word_the_vector_of_one_position(sample):
    senses = sample.compose("nsubj(run, computer) obj(run, program)", recipe="paper", objects="lemma+rel")
    assert {context[:2] for context in senses["run"]} == {("obj", "down")}
    assert {context[:2] for context in senses["computer"]} <= {("nsubj", "up")}


def test_an_empty_vector_has_no_similarity(sample):
    sense = sample.compose("obj(drink, rifle)", recipe="paper")["drink"]
    assert len(sense) == 0
    assert math.isnan(sample.similarity(sense, "sip"))
    assert sample.most_similar(sense) == []
