"""Unknown labels, refused schemes, and rules of one's own."""

import re

import pytest
from click.testing import CliRunner

from depstore.cli import depstore as command
from depstore.errors import InputError, UsageError
from depstore.load._relations.rules import parse_rules, read_rules
from tests.load.helpers import RULES, count, relations, sentence
from tests.paths import CASES, ROOT

BASE = (CASES / "base.conllu").read_text("utf-8")
SUD = CASES / "scheme-sud.conllu"
WORDS = "old/ADJ dog/NOUN chase/VERB cat/NOUN"


def sud_rules():
    """The built-in rules, and the table that the manual adds for SUD."""
    page = (ROOT / "docs" / "rules.md").read_text("utf-8")
    return RULES.text + re.search(r"```toml\n(\[labels\.sud\].*?)```", page, re.DOTALL)[1]


@pytest.mark.parametrize(
    ("name", "arcs"),
    [
        ("the SUD", "2.mod 3.subj 0.root 3.comp:obj"),
        ("the Prague", "2.Atr 3.Sb 0.Pred 3.Obj"),
        ("the Alpino", "2.mod 3.su 0.root 3.obj1"),
        ("the collapsed Stanford", "2.conj_and 3.nsubj 0.root 3.prep_of"),
        ("an unknown", "2.w 3.x 0.y 3.z"),
    ],
)
@pytest.mark.parametrize("before", ["", BASE * 200], ids=["alone", "after UD"])
def test_another_scheme_is_refused_by_name(name, arcs, before):
    with pytest.raises(InputError, match=f"{name} scheme.*--rules") as refusal:
        count(before + sentence(WORDS, arcs), skip_bad=True)
    assert refusal.value.line == before.count("\n") + 1


def test_short_sentences_of_another_scheme_are_refused():
    with pytest.raises(InputError, match="SUD"):
        count(sentence("the/DET bird/NOUN sing/VERB ./PUNCT", "2.det 3.subj 0.root 3.punct") * 50)


@pytest.mark.parametrize(("before", "label"), [("", "odd"), (BASE, "odd"), (BASE, "mod")])
def test_a_stray_label_is_only_counted(before, label):
    text = before + sentence("dog/NOUN bark/VERB", f"2.{label} 0.root")
    assert count(text).statistics.untaken[label] == 1


def test_untaken_dependencies_are_counted_under_their_own_labels():
    text = sentence(
        "rain/NOUN fall/VERB soup/NOUN be/AUX hot/ADJ Ann/PROPN oh/INTJ",
        "2.nsubj 0.ROOT 4.nsubj 2.parataxis 4.acomp 2.dep 2.intj",
    )
    assert count(text).statistics.untaken == {"parataxis": 1, "dep": 1}


def test_rules_for_sud_give_the_relations_of_ud():
    rules = parse_rules(sud_rules())
    assert count(SUD.read_bytes(), rules=rules)[:2] == count(BASE)[:2]
    text = sentence("bridge/NOUN have/AUX be/AUX repair/VERB", "2.subj 0.root 2.comp:aux 3.comp:aux@pass")
    assert relations(text, rules=rules) == ["obj(repair,bridge)"]


def test_a_corpus_remembers_its_rules(store, tmp_path):
    def run(*arguments):
        result = CliRunner().invoke(command, [*map(str, arguments), "--db", store.url])
        assert result.exit_code == 0, result.output
        return result.stdout

    assert run("rules") == RULES.text
    mine = sud_rules().replace('amod = "amod"', 'amod = "quality"')
    path = tmp_path / "mine.toml"
    path.write_text(mine, "utf-8-sig", newline="\r\n")
    run("load", CASES / "base.conllu", "--corpus", "mine", "--rules", path)
    path.unlink()
    assert "Label scheme: sud" in run("load", SUD, "--corpus", "mine")
    assert run("rules", "--corpus", "mine") == mine
    rows = store.sql("SELECT relation, count FROM depstore.counts WHERE lemma = 'bridge'")
    assert set(map(tuple, rows)) == {("quality", 1), ("amod", 1), ("obj", 2)}

    path.write_text(RULES.text, "utf-8")
    with pytest.raises(UsageError, match="other rules"):
        store.load(CASES / "odd-null.conllu", "mine", rules=path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "need a table"),
        ("[labels.a]\nx = ", "Invalid value"),
        ("[label.a]\nx = 'y'", "unknown key 'label'"),
        ("[labels.a]\nx = 1", "table of texts"),
        ("[labels.a]\nx = '@subjet'", "@subject"),
        ("[labels.a]\nx = 'a;b'", "relation's name"),
        ("[labels.a]\nx = 'y'\n[languages.en]\ncues = 'the'", "list of texts"),
        ("[labels.a]\nx = 'y'\n[languages.en]\nparticle_verb = '{verbs}'", "must hold {verb}"),
        ("[labels.a]\nx = 'y'\n[languages.en]\nexpletive_subject = ''", "relation's name"),
    ],
)
def test_unusable_rules_are_refused(tmp_path, text, cause):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(InputError, match=f"bad.toml.*{cause}"):
        read_rules(tmp_path / "bad.toml")
