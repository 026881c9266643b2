"""The BERT baseline, on a tiny model with random weights, against one sentence at a time."""

import numpy as np
import pytest
from scipy.stats import spearmanr

from depstore import UsageError, evaluate
from depstore.evaluation import token_vectors
from tests.evaluation.layouts import RUNS, VERB_PAIRS, parse

PIECES = "[PAD] [UNK] [CLS] [SEP] [MASK] the coach computer team program run man ##age exec ##ute"
LONGEST = 12


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    torch = pytest.importorskip("torch", reason="needs the bert extra")
    transformers = pytest.importorskip("transformers", reason="needs the bert extra")
    folder, pieces = tmp_path_factory.mktemp("bert"), PIECES.split()
    (folder / "vocab.txt").write_text("\n".join(pieces))
    sizes = {"hidden_size": 16, "num_hidden_layers": 5, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.BertConfig(
        vocab_size=len(pieces), max_position_embeddings=LONGEST, initializer_range=0.5, **sizes
    )
    torch.manual_seed(0)
    network = transformers.BertModel(config).eval()
    network.save_pretrained(folder)

    def layers(text):
        """The last four, for a text that is written in pieces."""
        ids = [pieces.index(piece) for piece in ["[CLS]", *text.split(), "[SEP]"]]
        with torch.no_grad():
            return torch.cat(network(torch.tensor([ids]), output_hidden_states=True).hidden_states[-4:]).numpy()

    return str(folder), layers


def test_a_word_is_the_mean_of_four_layers_over_its_pieces(model):
    name, layers = model
    sentences = ["The coach manage the team", "run", "The coach manage the team", "the " * LONGEST + "coach"]
    found = token_vectors(name, sentences, [(10, 16), (0, 3), (4, 9), (4 * LONGEST, 4 * LONGEST + 5)])
    long = layers("the coach man ##age the team")
    expected = [long[:, 3:5].mean((0, 1)), layers("run")[:, 1].mean(0), long[:, 2].mean(0)]
    np.testing.assert_allclose(found[:3], expected, atol=1e-4)
    assert np.isnan(found[3]).all()
    with pytest.raises(UsageError, match="for each"):
        token_vectors(name, sentences, [(0, 3)])


def test_it_has_a_row_for_the_sentence_and_for_each_word(sample, sets, model):
    name, layers = model
    readouts = {
        "sentence": lambda found: found[-1].mean(0),
        "head": lambda found: found[:, 2:-2].mean((0, 1)),
        "nsubj": lambda found: found[:, 1].mean(0),
        "obj": lambda found: found[:, -2].mean(0),
    }
    pieces = {"run": "run", "manage": "man ##age", "execute": "exec ##ute"}
    _, *rows = evaluate(sample, "gs2011", sets / "gs2011", baselines=False, bert=name)
    assert [row.system for row in rows] == [f"{name} {each}" for each in readouts]
    for row, read in zip(rows, readouts.values(), strict=True):
        pairs = ([read(layers(f"{s} {pieces[verb]} {o}")) for verb in (v, w)] for s, v, o, w, _ in VERB_PAIRS)
        scores = [a @ b / np.linalg.norm(a) / np.linalg.norm(b) for a, b in pairs]
        assert row.score == pytest.approx(spearmanr(scores, [each[-1] for each in VERB_PAIRS]).statistic)


@pytest.mark.parametrize("set_name", ["relpron", "lexsub2007", "sp10k"])
def test_it_scores_every_kind_of_task(sample, sets, model, set_name):
    rows = [row for row in evaluate(sample, set_name, sets / set_name, bert=model[0]) if model[0] in row.system]
    assert {row.system.split()[-1] for row in rows} == {"sentence", "head"}
    assert not any(row.unscored for row in rows)


def test_a_use_is_its_words_vector_in_its_sentence(sample, sets, model, monkeypatch):
    monkeypatch.setattr(sample, "parser", parse)
    name, _ = model
    texts = [text for a, b, _ in RUNS for text in (a, b)]
    vectors = token_vectors(name, texts, [(text.index("ran"), text.index("ran") + 3) for text in texts])
    scores = [a @ b / np.linalg.norm(a) / np.linalg.norm(b) for a, b in zip(vectors[::2], vectors[1::2], strict=True)]
    _, row = evaluate(sample, "scws", sets / "scws", baselines=False, bert=name)
    assert (row.system, row.score) == (name, pytest.approx(spearmanr(scores, [each[2] for each in RUNS]).statistic))
    for set_name, measures in (("wic", ["AUC", "accuracy"]), ("coarsewsd", ["balanced accuracy", "ARI"])):
        rows = evaluate(sample, set_name, sets / set_name, parts="train", baselines=False, bert=name)
        assert [(row.measure, row.unscored) for row in rows if row.system == name] == [(each, 0) for each in measures]
