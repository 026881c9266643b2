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
    """`verb` is `form/lemma`, and so may the nouns be."""
    start = f"the//DET/2/det {_noun(subject)}/3/nsubj {verb}/VERB/0/root"
    return f"{start} the//DET/5/det {_noun(object)}/3/obj" if object else start


def _noun(word):
    return f"{word}/NOUN" if "/" in word else f"{word}//NOUN"


def document(name, genre, sentences):
    """Every third sentence has a speaker."""
    blocks = [
        f"# sent_id = {name}-{number}\n" + ("" if number % 3 else f"# speaker = s{number % 2}\n") + conllu([sentence])
        for number, sentence in enumerate(sentences, 1)
    ]
    return f"# newdoc id = {name}\n# genre = {genre}\n" + "".join(blocks)


def story(chance):
    """A clause of 3 to 60 words, with few enough choices that some recur."""
    subject, verb, thing = (
        chance.choices(words, [8, 2, 1])[0]
        for words in (["cat", "Dog/dog", "owl"], ["sees/see", "saw/see", "eats/eat"], ["mice/mouse", "cat", "élan"])
    )
    subject, thing = (word if "/" in word else f"{word}/" for word in (subject, thing))
    adjectives = chance.choices(["big", "old"], k=chance.choice([0, 1, 2, 3]))
    place = len(adjectives) + 2
    words = [f"{each}//ADJ/{place - 1}/amod" for each in adjectives] + [f"{subject}/NOUN/{place}/nsubj"]
    words += [f"{verb}/VERB/0/root", f"{thing}/NOUN/{place}/obj"]
    words += [f"{chance.randrange(9)}//NUM/{place}/dep" for _ in range(chance.choice([0, 2, 6, 6, 25, 54]))]
    return " ".join(words)


def topical(chance, topic, noun=None):
    """A sentence with words of one topic, such as music3. `noun` is its object."""
    subject, thing, place, other = (f"{topic}{number}" for number in chance.sample(range(12), 4))
    verb, adjective = f"{topic}ize{chance.randrange(4)}", f"{topic}al{chance.randrange(4)}"
    tag = "PROPN" if noun and noun.istitle() else "NOUN"
    text = f"{subject}//NOUN/2/nsubj {verb}//VERB/0/root {adjective}//ADJ/4/amod {noun or thing}//{tag}/2/obj"
    text += f" in//ADP/6/case {place}//NOUN/{chance.choice([2, 4])}/nmod and//CCONJ/8/cc {other}//NOUN/6/conj"
    return text + " ,//PUNCT/2/punct" * chance.choice([0, 0, 30])
