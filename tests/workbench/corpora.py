"""Small corpora, written as lines of `form/lemma/TAG/head/label` tokens."""


def conllu(sentences):
    blocks = []
    for sentence in sentences:
        rows = [token.split("/") for token in sentence.split()]
        lines = (
            f"{id}\t{form}\t{lemma or form}\t{tag}\t_\t_\t{head}\t{label}\t_\t_\n"
            for id, (form, lemma, tag, head, label) in enumerate(rows, 1)
        )
        blocks.append("".join(lines) + "\n")
    return "".join(blocks)


def clause(subject, verb, object=None):
    """`verb` is `form/lemma`."""
    start = f"the//DET/2/det {subject}//NOUN/3/nsubj {verb}/VERB/0/root"
    return f"{start} the//DET/5/det {object}//NOUN/3/obj" if object else start
