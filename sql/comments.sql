-- What \d+ and database browsers show.

COMMENT ON VIEW depstore.corpora IS
    'One row for each corpus, with its size and settings.';
COMMENT ON COLUMN depstore.corpora.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN depstore.corpora.sentences IS 'How many sentences were loaded.';
COMMENT ON COLUMN depstore.corpora.tokens IS 'How many tokens were loaded.';
COMMENT ON COLUMN depstore.corpora.words IS 'Distinct words.';
COMMENT ON COLUMN depstore.corpora.dependencies IS 'Distinct dependencies.';
COMMENT ON COLUMN depstore.corpora.measure IS 'The measure that ranks top_contexts.';
COMMENT ON COLUMN depstore.corpora.top IS 'R: how many contexts each word keeps.';
COMMENT ON COLUMN depstore.corpora.examples IS 'Whether it keeps sentences.';
COMMENT ON COLUMN depstore.corpora.rules IS 'The relation rules that the corpus is loaded with.';

COMMENT ON VIEW depstore.sources IS
    'One row for each file that a corpus was loaded from.';
COMMENT ON COLUMN depstore.sources.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN depstore.sources.source IS 'The file or URL.';
COMMENT ON COLUMN depstore.sources.sentences IS 'How many sentences were loaded.';
COMMENT ON COLUMN depstore.sources.tokens IS 'How many tokens were loaded.';
COMMENT ON COLUMN depstore.sources.skipped IS 'How many bad sentences were left out.';
COMMENT ON COLUMN depstore.sources.scheme IS 'The label scheme.';
COMMENT ON COLUMN depstore.sources.language IS 'The language whose rules applied.';
COMMENT ON COLUMN depstore.sources.loaded IS 'When it was first loaded.';
COMMENT ON COLUMN depstore.sources.has_sentences IS 'Whether the corpus keeps its sentences.';

COMMENT ON VIEW depstore.words IS
    'One row for each content word that has a context.';
COMMENT ON COLUMN depstore.words.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN depstore.words.lemma IS 'The word''s lemma: NFC, and lower case except for PROPN.';
COMMENT ON COLUMN depstore.words.pos IS 'The word''s part of speech: NOUN, PROPN, VERB, ADJ or ADV.';
COMMENT ON COLUMN depstore.words.space IS 'noun, verb, adjective or adverb. Vectors compare within one space.';
COMMENT ON COLUMN depstore.words.count IS 'How many tokens it has.';
COMMENT ON COLUMN depstore.words.contexts IS 'How many distinct contexts it has.';

COMMENT ON VIEW depstore.counts IS
    'One row for each word and context. A dependency makes two: one for each of its words.';
COMMENT ON COLUMN depstore.counts.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN depstore.counts.lemma IS 'The word''s lemma: NFC, and lower case except for PROPN.';
COMMENT ON COLUMN depstore.counts.pos IS 'The word''s part of speech: NOUN, PROPN, VERB, ADJ or ADV.';
COMMENT ON COLUMN depstore.counts.relation IS 'The relation, such as nsubj, obj or prep_in.';
COMMENT ON COLUMN depstore.counts.direction IS 'up if the other word is the head, down if it is the dependent.';
COMMENT ON COLUMN depstore.counts.other IS 'The other word''s lemma.';
COMMENT ON COLUMN depstore.counts.other_pos IS 'The other word''s part of speech.';
COMMENT ON COLUMN depstore.counts.count IS 'How often the dependency occurs.';

COMMENT ON VIEW depstore.weights IS
    'The rows of counts with their association measures, from the totals of the word''s space.';
COMMENT ON COLUMN depstore.weights.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN depstore.weights.lemma IS 'The word''s lemma: NFC, and lower case except for PROPN.';
COMMENT ON COLUMN depstore.weights.pos IS 'The word''s part of speech: NOUN, PROPN, VERB, ADJ or ADV.';
COMMENT ON COLUMN depstore.weights.relation IS 'The relation, such as nsubj, obj or prep_in.';
COMMENT ON COLUMN depstore.weights.direction IS 'up if the other word is the head, down if it is the dependent.';
COMMENT ON COLUMN depstore.weights.other IS 'The other word''s lemma.';
COMMENT ON COLUMN depstore.weights.other_pos IS 'The other word''s part of speech.';
COMMENT ON COLUMN depstore.weights.count IS 'How often the dependency occurs.';
COMMENT ON COLUMN depstore.weights.llr IS 'Log-likelihood ratio, negative below expectation.';
COMMENT ON COLUMN depstore.weights.ppmi IS 'Positive pointwise mutual information, base 2.';
COMMENT ON COLUMN depstore.weights.lmi IS 'Local mutual information: count times PMI.';
COMMENT ON COLUMN depstore.weights.log_dice IS 'logDice, at most 14.';

COMMENT ON VIEW depstore.top_contexts IS
    'Each word''s R contexts of highest positive weight: its direct vector.';
COMMENT ON COLUMN depstore.top_contexts.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN depstore.top_contexts.lemma IS 'The word''s lemma: NFC, and lower case except for PROPN.';
COMMENT ON COLUMN depstore.top_contexts.pos IS 'The word''s part of speech: NOUN, PROPN, VERB, ADJ or ADV.';
COMMENT ON COLUMN depstore.top_contexts.relation IS 'The relation, such as nsubj, obj or prep_in.';
COMMENT ON COLUMN depstore.top_contexts.direction IS 'up if the other word is the head, down if it is the dependent.';
COMMENT ON COLUMN depstore.top_contexts.other IS 'The other word''s lemma.';
COMMENT ON COLUMN depstore.top_contexts.other_pos IS 'The other word''s part of speech.';
COMMENT ON COLUMN depstore.top_contexts.count IS 'How often the dependency occurs.';
COMMENT ON COLUMN depstore.top_contexts.weight IS 'The value of the corpus''s measure.';
COMMENT ON COLUMN depstore.top_contexts.rank IS 'From 1. Ties break by count, then by the context''s text.';

COMMENT ON VIEW depstore.preferences IS
    'One row for each dependency, weighed within its relation. Filter by head or by dependent.';
COMMENT ON COLUMN depstore.preferences.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN depstore.preferences.head IS 'The head''s lemma.';
COMMENT ON COLUMN depstore.preferences.head_pos IS 'The head''s part of speech.';
COMMENT ON COLUMN depstore.preferences.relation IS 'The relation, such as nsubj, obj or prep_in.';
COMMENT ON COLUMN depstore.preferences.dependent IS 'The dependent''s lemma.';
COMMENT ON COLUMN depstore.preferences.dependent_pos IS 'The dependent''s part of speech.';
COMMENT ON COLUMN depstore.preferences.count IS 'How often the dependency occurs.';
COMMENT ON COLUMN depstore.preferences.llr IS 'Log-likelihood ratio in the relation''s head by dependent table.';
COMMENT ON COLUMN depstore.preferences.log_dice IS 'logDice in the same table.';
COMMENT ON COLUMN depstore.preferences.transitive IS 'For nsubj: how much of count is from clauses with an object.';

COMMENT ON VIEW depstore.examples IS
    'Up to three sentences for each dependency.';
COMMENT ON COLUMN depstore.examples.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN depstore.examples.head IS 'The head''s lemma.';
COMMENT ON COLUMN depstore.examples.head_pos IS 'The head''s part of speech.';
COMMENT ON COLUMN depstore.examples.relation IS 'The relation, such as nsubj, obj or prep_in.';
COMMENT ON COLUMN depstore.examples.dependent IS 'The dependent''s lemma.';
COMMENT ON COLUMN depstore.examples.dependent_pos IS 'The dependent''s part of speech.';
COMMENT ON COLUMN depstore.examples.source IS 'The file or URL.';
COMMENT ON COLUMN depstore.examples.rank IS 'From 1. Sentences of 8 to 25 words come first.';
COMMENT ON COLUMN depstore.examples.sentence IS 'The sentence.';
COMMENT ON COLUMN depstore.examples.marked IS 'The sentence with the two words in square brackets.';
COMMENT ON COLUMN depstore.examples.head_start IS 'How many characters precede the head.';
COMMENT ON COLUMN depstore.examples.head_end IS 'How many precede its end.';
COMMENT ON COLUMN depstore.examples.dependent_start IS 'How many characters precede the dependent.';
COMMENT ON COLUMN depstore.examples.dependent_end IS 'How many precede its end.';
COMMENT ON COLUMN depstore.examples.line IS 'The line of the sentence''s first word in the source.';

COMMENT ON FUNCTION depstore.paradigmatic_class IS
    'Every word of a space that has a context. in_top tells whether the word keeps it among its top R.';
COMMENT ON FUNCTION depstore.indirect_vector IS
    'The sum of the direct vectors of a class''s in_top members, leaving out one word (run, or run/VERB).';
COMMENT ON FUNCTION depstore.measure IS
    'An association measure by name, from a count, its row total, its column total and the grand total.';
COMMENT ON FUNCTION depstore.llr IS 'Internal: see measure.';
COMMENT ON FUNCTION depstore.log_dice IS 'Internal: see measure.';
COMMENT ON FUNCTION depstore.pmi IS 'Internal: see measure.';
COMMENT ON FUNCTION depstore.context_id IS 'Internal: packs a context.';
COMMENT ON FUNCTION depstore.context_parts IS 'Internal: unpacks a context.';
COMMENT ON FUNCTION depstore.class_members IS 'Internal: see paradigmatic_class.';
COMMENT ON FUNCTION depstore.class_vectors IS 'Internal: see paradigmatic_class.';
COMMENT ON FUNCTION depstore.class_counts IS 'Internal: the words that have a context, with their counts.';
COMMENT ON FUNCTION depstore.refuse_stale_read IS 'Internal: raises the error of readable_corpora.';
COMMENT ON VIEW depstore.readable_corpora IS 'Internal: the corpora, or an error for one whose rows are out of reach.';
COMMENT ON FUNCTION depstore.int4_at IS 'Internal: reads a number from bytes.';
COMMENT ON FUNCTION depstore.int8_at IS 'Internal: reads a number from bytes.';
COMMENT ON FUNCTION depstore.dependency_hits IS 'Internal: unpacks a dependency''s hits.';
COMMENT ON FUNCTION depstore.sentence_at IS 'Internal: finds a token''s sentence.';
COMMENT ON FUNCTION depstore.token_span IS 'Internal: finds a token in its sentence''s text.';
