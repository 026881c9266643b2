"""The default recipe, and what users do with its senses."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import conllu
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import depstore
from depstore import Word
from depstore.storage import _snapshot
from tests.compose import reference_default
from tests.paths import SAMPLE
from tests.workbench.corpora import conllu as written

SOFTWARE, SPORT = "nsubj(run, computer) obj(run, program)", "nsubj(run, coach) obj(run, team)"


def weights(vector):
    return dict(vector.top(None))


def lemmas(table):
    return [row[0].lemma for row in table]


@pytest.fixture(scope="module")
def by_hand(sample, common_store):
    return reference_default.Default(common_store, "sample")


def nouns(lemmas):
    return st.sampled_from([Word(lemma, "NOUN") for lemma in lemmas.split()])


clauses = st.builds(
    lambda subject, verb, object: [("nsubj", Word(verb, "VERB"), subject), ("obj", Word(verb, "VERB"), object)],
    nouns("coach computer cat child soldier"),
    st.sampled_from(["run", "chase", "drink", "manage", "execute", "fire"]),
    nouns("team program mouse milk rifle"),
)


@settings(max_examples=40)
@given(clauses, st.sampled_from(["left-to-right", "right-to-left"]), st.booleans())
def test_senses_follow_the_documented_formulas(sample, by_hand, clause, order, has_adjective):
    if has_adjective:
        clause = [*clause, ("amod", clause[1][2], Word("fast", "ADJ"))]
    senses = sample.compose(clause, order=order)
    for word, sense in by_hand.compose(clause[::-1] if order == "right-to-left" else clause).items():
        found = weights(senses[word])  # its factors are rounded to whole numbers
        assert max(abs(found.get(key, 0) - sense.get(key, 0)) for key in found | sense) < 0.012


@settings(max_examples=40)
@given(clauses, clauses)
def test_similarity_follows_the_documented_formulas(sample, by_hand, a, b):
    assert sample.similarity(a, b) == pytest.approx(by_hand.similarity(a, b), abs=0.005)


def test_one_verb_takes_two_senses(sample):
    assert lemmas(sample.most_similar(sample.compose(SOFTWARE)["run"], 1)) == ["execute"]
    assert lemmas(sample.most_similar(SPORT, 1)) == ["manage"]


def test_similarity_is_symmetric_bounded_and_one_for_the_same(sample):
    items = ["drink", SOFTWARE, SPORT, "obj(sip, tea)", "nsubj(execute, server) obj(execute, code) amod(server, fast)"]
    scores = np.array([[sample.similarity(a, b) for b in items] for a in items])
    assert scores == pytest.approx(scores.T)
    assert np.diag(scores) == pytest.approx(1)
    assert ((scores >= 0) & (scores <= 1)).all()
    assert scores[1, 4] > scores[1, 2] > scores[1, 3]


def test_syntax_matters(sample):
    same_roles, swapped = (
        sample.similarity("cat chased mouse", other) for other in ("cat chased rat", "mouse chased cat")
    )
    assert 1 > same_roles > swapped


def test_the_order_of_modifiers_matters(sample):
    a, b = (sample.compose(f"amod(car, {x}) amod(car, {y})")["car"] for x, y in (("fast", "red"), ("red", "fast")))
    assert 0.5 < sample.similarity(a, b) < 0.9999
    assert 0.8 < sample.similarity("fast red car", "red fast car") < 0.9999


def test_both_directions_give_the_mean_of_their_similarities(sample):
    forward, backward, both = (
        sample.similarity(SPORT, SOFTWARE, order=order) for order in ("left-to-right", "right-to-left", "both")
    )
    assert forward != pytest.approx(backward)
    assert both == pytest.approx((forward + backward) / 2)


def test_least_ambiguous_words_go_first_wherever_they_stand(sample):
    ambiguous, plain = "nsubj(drink, child)", "obj(drink, coffee)"
    expected = weights(sample.compose(f"{plain} {ambiguous}", order="listed")["drink"])
    assert expected != weights(sample.compose(f"{ambiguous} {plain}", order="listed")["drink"])
    for phrase in (f"{plain} {ambiguous}", f"{ambiguous} {plain}"):
        assert weights(sample.compose(phrase, order="least-ambiguous")["drink"]) == expected


def test_a_sense_can_start_a_word_of_the_next_phrase(sample):
    hunter = sample.compose("nsubj(chase, cat) obj(chase, mouse)")["cat"]
    pet = sample.compose("amod(cat, black)")["cat"]
    after_hunter, after_pet = (
        sample.compose("nsubj(drink, it) obj(drink, milk)", start={"it": start})["it"] for start in (hunter, pet)
    )
    assert after_hunter.word == Word("cat", "NOUN")
    assert sample.similarity(after_hunter, hunter) > sample.similarity(after_pet, hunter)
    assert sample.similarity(after_pet, pet) > sample.similarity(after_hunter, pet)


def test_explanations_name_changes_members_and_shared_contexts(sample):
    changes = sample.explain_sense(sample.compose(SPORT)["run"], None)
    gained = {str(row.context): row for row in changes if row.change == "gained"}
    assert Word("train", "VERB") in gained["nsubj(_, coach/NOUN)"].members
    assert all((row.after > row.before) == (row.change == "gained") for row in changes)
    assert "program" in {row.context.other.lemma for row in changes if row.change == "lost"}
    parts = sample.explain_similarity("car", "truck", None)
    assert sum(row.part for row in parts) == pytest.approx(sample.similarity("car", "truck"))


def test_a_word_with_no_dependency_hears_its_sentence(sample):
    def sense(*others):
        tokens = ["run//VERB/0/root", *(f"{noun}//NOUN/1/parataxis" for noun in others)]
        senses = sample.compose(conllu.parse(written([" ".join(tokens)]))[0])
        assert not senses.dependencies
        return senses["run"]

    assert lemmas(sample.most_similar(sense("software", "server"), 1)) == ["execute"]
    assert lemmas(sample.most_similar(sense("club", "coach"), 1)) == ["manage"]
    assert sense("xyzzy", "club").heard == [Word("club", "NOUN")]
    alone = sense("xyzzy")
    assert (alone, alone.heard) == (sample.vector("run/VERB", recipe="default"), [])
    assert "heard no other word" in alone.top().title


def test_only_the_dependencies_that_were_composed_have_a_say(sample):
    assert sample.compose(SPORT, recipe="paper", steps=1)["run"].heard == [Word("team", "NOUN")]
    assert not any(row.members for row in sample.explain_sense(sample.compose(SPORT, steps=0)["run"]))
    assert Word("coach", "NOUN") in sample.compose(SPORT, objects="lemma+rel")["team"].heard


def test_an_explanation_names_the_word_that_made_each_change(sample):
    changes = {str(row.context): row for row in sample.explain_sense(sample.compose(SPORT)["run"], None)}
    assert changes["nsubj(_, coach/NOUN)"].words[0] == Word("coach", "NOUN")
    assert changes["obj(_, club/NOUN)"].words[0] == Word("team", "NOUN")


def test_a_floor_on_contexts_keeps_words_out_of_the_classes_of_senses(sample):
    sense = sample.compose(SPORT, min_contexts=1000)["run"]
    assert sense != sample.compose(SPORT)["run"]
    assert not any(row.members for row in sample.explain_sense(sense))


def test_a_word_and_a_phrase_compare_by_sense_and_topic(sample, by_hand):
    run, manage = Word("run", "VERB"), Word("manage", "VERB")
    cosine = sample.similarity("manage", sample.compose(SPORT)["run"])
    topic = by_hand.topic[manage] @ by_hand.sentence_topic(run, [Word("coach", "NOUN"), Word("team", "NOUN")])
    assert sample.similarity("manage", SPORT) == pytest.approx(0.85 * cosine + 0.15 * topic, abs=0.002)


def test_like_sentences_do_not_make_the_senses_of_unlike_words_alike(sample, by_hand):
    team, rifle = (sample.compose(f"nsubj(buy, child) obj(buy, {noun})")[noun] for noun in ("team", "rifle"))
    borrowed = sum(team[context] * rifle[context] for context in by_hand.typical["noun"])
    related = max(by_hand.topic[team.word] @ by_hand.topic[rifle.word], 0) ** 2
    expected = team.cosine(rifle) - (1 - related) * borrowed
    assert team.cosine(rifle) > sample.similarity(team, rifle) == pytest.approx(expected, abs=0.002)
    other = sample.compose(SPORT)["team"]
    assert sample.similarity(team, other) == pytest.approx(team.cosine(other))


@pytest.mark.parametrize(
    "options", [{"backoff": "x"}, {"most_heard": 2.5}, {"class_size": 0}, {"damping": 0}, {"narrowing": 200}], ids=str
)
def test_the_numbers_are_checked(sample, options):
    with pytest.raises(depstore.UsageError, match=next(iter(options))):
        sample.compose(SPORT, **options)


def test_a_vector_converts_to_scipy(sample):
    car, truck = (sample.vector(word, recipe="default").to_scipy() for word in ("car", "truck"))
    assert (car @ truck.T).toarray().item() == pytest.approx(sample.similarity("car", "truck"))


def test_batches_threads_and_a_tiny_cache_change_no_result(sample, common_store, monkeypatch):
    nouns = [
        lemma
        for (lemma,) in common_store.sql("SELECT lemma FROM depstore.words WHERE corpus = 'sample' AND pos = 'NOUN'")
    ]
    pairs = [(f"nsubj(run, {a}) obj(run, {b})", f"obj(buy, {a})") for a in nouns[:25] for b in nouns[25:45]]
    expected = [sample.similarity(*pair) for pair in pairs]
    monkeypatch.setattr(_snapshot, "CACHE_BYTES", 300_000)
    with depstore.connect(common_store.url) as store, ThreadPoolExecutor(4) as pool:
        assert store["sample"].similarities(pairs).tolist() == expected
        assert list(pool.map(lambda pair: store["sample"].similarity(*pair), pairs[:60])) == expected[:60]


def test_vectors_outlive_their_store_but_not_a_change_of_corpus(url):
    with depstore.connect(url) as store:
        store.load(SAMPLE, "a")
        store.load(SAMPLE, "b")
        sense, expected = store["a"].compose(SPORT)["run"], store["b"].compose(SPORT)["run"].top()
        with pytest.raises(depstore.UsageError, match="another corpus"):
            store["b"].most_similar(sense)
        with pytest.raises(depstore.UsageError, match="connect"):
            pickle.dumps(store["a"])
    assert sense.top() == expected


def test_each_pair_of_a_batch_has_the_recipe_of_its_own_senses(sample):
    paper = sample.compose(SPORT, recipe="paper")
    pairs = [("car", "truck"), (paper["run"], "manage")]
    assert sample.similarities(pairs).tolist() == [sample.similarity(*pair) for pair in pairs]
    assert sample.plausibilities([SPORT, paper]).tolist() == [sample.plausibility(SPORT), sample.plausibility(paper)]
    with pytest.raises(depstore.UsageError, match="same recipe"):
        sample.similarity(paper["run"], sample.compose(SPORT)["run"])


def test_a_phrase_that_the_corpus_cannot_read_is_nan_in_a_batch(sample):
    scores = sample.plausibilities(["prep_under(drink, tea)", "hot fast", "obj(drink, tea)"])
    assert np.isnan(scores).tolist() == [True, True, False]


def test_a_context_is_found_as_it_prints(sample):
    vector = sample.vector("coffee")
    ((context, weight),) = vector.top(np.int64(1))
    assert vector[str(context)] == vector[context] == weight
    with pytest.raises(depstore.UsageError, match="A context is"):
        vector["drink"]


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_no_result_depends_on_the_order_of_loading(store, tmp_path, recipe):
    sentences = SAMPLE.read_text("utf-8").strip().split("\n\n")
    halves = [tmp_path / "a.conllu", tmp_path / "b.conllu"]
    for path, start in zip(halves, (0, 1), strict=True):
        path.write_text("\n\n".join(sentences[start::2]), "utf-8")
    results = []
    for name, files in (("one", halves), ("other", halves[::-1])):
        store.load(files, name)
        store[name].reweigh("count")
        fast, senses = (
            store[name].indirect_vector("car", "amod", "fast", recipe=recipe),
            store[name].compose(SPORT, recipe=recipe),
        )
        results.append((fast.top(None), senses.top(None), store[name].most_similar("car", None, recipe=recipe)))
    assert results[0] == results[1]


def test_a_replaced_corpus_keeps_its_settings(store):
    store.load(SAMPLE, "a", examples=False)
    store["a"].reweigh("ppmi", 50)
    store.load(SAMPLE, "a", replace=True)
    assert store.sql("SELECT measure, top, examples FROM depstore.corpora") == [("ppmi", 50, False)]
    assert not store.sql("SELECT * FROM depstore.examples")
