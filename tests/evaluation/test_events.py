"""dtfit and nctti, and GPT-2 as their baseline, on a tiny model with random weights."""

import pytest

from depstore import InputError, UsageError, evaluate
from depstore.evaluation import log_probabilities

WORDS = "<s> <unk> The cat chased the mouse program . hot coffee red truck"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    torch = pytest.importorskip("torch", reason="needs the bert extra")
    transformers = pytest.importorskip("transformers", reason="needs the bert extra")
    tokenizers = pytest.importorskip("tokenizers", reason="needs the bert extra")
    folder, ids = tmp_path_factory.mktemp("gpt2"), {word: number for number, word in enumerate(WORDS.split())}
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel(ids, "<unk>"))
    words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    transformers.PreTrainedTokenizerFast(tokenizer_object=words, bos_token="<s>").save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.GPT2Config(vocab_size=len(ids), n_embd=8, n_layer=1, n_head=1, initializer_range=0.5)
    network = transformers.GPT2LMHeadModel(config).eval()
    network.save_pretrained(folder)

    def by_its_own_loss(text):
        tokens = torch.tensor([[ids[word] for word in ["<s>", *text.split()]]])
        return -network(tokens, labels=tokens).loss.item() * len(text.split())

    return str(folder), by_its_own_loss


def test_a_sentence_has_the_probability_of_all_its_tokens(model):
    name, expected = model
    sentences = ["The cat chased the mouse .", "cat", "The mouse chased the cat ."]
    assert log_probabilities(name, sentences).tolist() == pytest.approx(list(map(expected, sentences)), abs=1e-4)


def test_the_baseline_has_a_row(sample, sets, model):
    name, score = model
    own, theirs = evaluate(sample, "dtfit", sets / "dtfit", gpt2=name)
    is_right = score("The cat chased the mouse .") > score("The cat chased the program .")
    assert (own.score, theirs.system, theirs.score) == (pytest.approx(1), name, pytest.approx(1 if is_right else -1))
    assert evaluate(sample, "nctti", sets / "nctti", gpt2=name)[-1].system == name
    with pytest.raises(UsageError, match="only for dtfit"):
        evaluate(sample, "gs2011", sets / "gs2011", gpt2=name)


def test_dtfit_takes_any_role_and_says_what_it_cannot_score(sample, tmp_path):
    rows = ["SUBJECT\tVERB\tLOCATION\tmean_rat\tsentence", "dog\trun\tpark\t7\ta", "dog\trun\tzorble\t1\tb"]
    (tmp_path / "TypicalityRatings_Loc.sentences").write_text("\n".join(rows))
    results = evaluate(sample, "dtfit", tmp_path)
    assert [(row.set, row.coverage) for row in results] == [("dtfit Loc", 0.5)]
    assert "location: The corpus 'sample' has no word 'zorble'" in results.unscored[0].reason


def test_a_broken_line_of_nctti_is_named(sample, tmp_path):
    (tmp_path / "data_en.tsv").write_text('"hot coffee"\t"C"\t4\n"coffee"\t"C"\t4\n')
    with pytest.raises(InputError, match="line 2"):
        evaluate(sample, "nctti", tmp_path)
