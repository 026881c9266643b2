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
    'The three best sentences for each dependency.';
COMMENT ON COLUMN depstore.examples.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN depstore.examples.head IS 'The head''s lemma.';
COMMENT ON COLUMN depstore.examples.head_pos IS 'The head''s part of speech.';
COMMENT ON COLUMN depstore.examples.relation IS 'The relation, such as nsubj, obj or prep_in.';
COMMENT ON COLUMN depstore.examples.dependent IS 'The dependent''s lemma.';
COMMENT ON COLUMN depstore.examples.dependent_pos IS 'The dependent''s part of speech.';
COMMENT ON COLUMN depstore.examples.source IS 'The file or URL.';
COMMENT ON COLUMN depstore.examples.rank IS 'From 1. Whole, short sentences of common words come first.';
COMMENT ON COLUMN depstore.examples.sentence IS 'The sentence.';
COMMENT ON COLUMN depstore.examples.marked IS 'The sentence with the two words in square brackets.';
COMMENT ON COLUMN depstore.examples.head_start IS 'How many characters precede the head.';
COMMENT ON COLUMN depstore.examples.head_end IS 'How many precede its end.';
COMMENT ON COLUMN depstore.examples.dependent_start IS 'How many characters precede the dependent.';
COMMENT ON COLUMN depstore.examples.dependent_end IS 'How many precede its end.';
COMMENT ON COLUMN depstore.examples.line IS 'The line of the sentence''s first word in the source.';

COMMENT ON VIEW depstore.frames IS
    'One row for each word and valency frame, in the corpora that keep all their sentences.';
COMMENT ON COLUMN depstore.frames.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN depstore.frames.lemma IS 'The word''s lemma.';
COMMENT ON COLUMN depstore.frames.pos IS 'The word''s part of speech.';
COMMENT ON COLUMN depstore.frames.frame IS 'Its slots, such as nsubj iobj obj, or none.';
COMMENT ON COLUMN depstore.frames.count IS 'How many of the word''s tokens have just these.';
COMMENT ON COLUMN depstore.frames.share IS 'The same, from 0 to 1.';
COMMENT ON COLUMN depstore.frames.example IS 'A good example, with the word in square brackets.';

COMMENT ON VIEW depstore.documents IS
    'One row for each document, in the corpora that keep all their sentences.';
COMMENT ON COLUMN depstore.documents.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN depstore.documents.source IS 'The file or URL.';
COMMENT ON COLUMN depstore.documents.document IS
    'Its id. NULL stands for the source''s sentences outside any document.';
COMMENT ON COLUMN depstore.documents.sentences IS 'How many sentences it has.';
COMMENT ON COLUMN depstore.documents.tokens IS 'How many tokens it has.';
COMMENT ON COLUMN depstore.documents.metadata IS 'The keys and values that all its sentences have.';

COMMENT ON VIEW depstore.metadata IS
    'One row for each key and value, in the corpora that keep all their sentences.';
COMMENT ON COLUMN depstore.metadata.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN depstore.metadata.key IS 'From a key = value comment, or a label.';
COMMENT ON COLUMN depstore.metadata.value IS 'One of its values.';
COMMENT ON COLUMN depstore.metadata.sentences IS 'How many sentences have it.';
COMMENT ON COLUMN depstore.metadata.tokens IS 'How many tokens these have.';

COMMENT ON VIEW depstore.sentences IS
    'One row for each sentence, in the corpora that keep them all.';
COMMENT ON COLUMN depstore.sentences.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN depstore.sentences.source IS 'The file or URL.';
COMMENT ON COLUMN depstore.sentences.line IS 'The line of its first word in the source.';
COMMENT ON COLUMN depstore.sentences.sent_id IS 'From its sent_id comment, if it has one.';
COMMENT ON COLUMN depstore.sentences.document IS 'The id of its newdoc comment, or NULL outside any document.';
COMMENT ON COLUMN depstore.sentences.metadata IS 'Its own keys and values, its document''s, and its source''s labels.';
COMMENT ON COLUMN depstore.sentences.tokens IS 'How many tokens it has.';
COMMENT ON COLUMN depstore.sentences.sentence IS 'Its text.';

COMMENT ON VIEW depstore.thesaurus IS
    'One row for each word and neighbour. `depstore precompute` fills it; a change to the corpus empties it.';
COMMENT ON COLUMN depstore.thesaurus.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN depstore.thesaurus.lemma IS 'The word''s lemma: NFC, and lower case except for PROPN.';
COMMENT ON COLUMN depstore.thesaurus.pos IS 'The word''s part of speech: NOUN, PROPN, VERB, ADJ or ADV.';
COMMENT ON COLUMN depstore.thesaurus.rank IS 'From 1, for the nearest.';
COMMENT ON COLUMN depstore.thesaurus.neighbour IS 'The neighbour''s lemma.';
COMMENT ON COLUMN depstore.thesaurus.neighbour_pos IS 'The neighbour''s part of speech.';
COMMENT ON COLUMN depstore.thesaurus.score IS 'The cosine of the two words, under the default recipe.';

COMMENT ON VIEW depstore.word_senses IS
    'One row for each sense of a common word. `depstore precompute` fills it; a change to the corpus empties it.';
COMMENT ON COLUMN depstore.word_senses.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN depstore.word_senses.lemma IS 'The word''s lemma: NFC, and lower case except for PROPN.';
COMMENT ON COLUMN depstore.word_senses.pos IS 'The word''s part of speech: NOUN, PROPN, VERB, ADJ or ADV.';
COMMENT ON COLUMN depstore.word_senses.sense IS 'The sense''s number, from 1 for the commonest.';
COMMENT ON COLUMN depstore.word_senses.share IS 'Its share of the word''s tokens, from a sample of them.';
COMMENT ON COLUMN depstore.word_senses.count IS 'That share of the word''s count.';
COMMENT ON COLUMN depstore.word_senses.neighbours IS 'The words that label it, best first, as lemma/POS.';
COMMENT ON COLUMN depstore.word_senses.frames IS 'Its valency frames, the commonest first.';
COMMENT ON COLUMN depstore.word_senses.examples IS 'Up to three sentences, with the word in square brackets.';
COMMENT ON COLUMN depstore.word_senses.shown_by IS
    'Whose frames and examples these are, as lemma/POS: the word''s, or those of a name that is spelt alike.';

COMMENT ON VIEW depstore.sense_collocates IS
    'One row for each sense and collocate. `depstore precompute` fills it; a change to the corpus empties it.';
COMMENT ON COLUMN depstore.sense_collocates.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN depstore.sense_collocates.lemma IS 'The word''s lemma: NFC, and lower case except for PROPN.';
COMMENT ON COLUMN depstore.sense_collocates.pos IS 'The word''s part of speech: NOUN, PROPN, VERB, ADJ or ADV.';
COMMENT ON COLUMN depstore.sense_collocates.sense IS 'The sense''s number, from 1 for the commonest.';
COMMENT ON COLUMN depstore.sense_collocates.rank IS 'From 1, by LLR.';
COMMENT ON COLUMN depstore.sense_collocates.relation IS 'The relation.';
COMMENT ON COLUMN depstore.sense_collocates.direction IS 'up if the collocate is the head, down if it is the dependent.';
COMMENT ON COLUMN depstore.sense_collocates.other IS 'The collocate''s lemma.';
COMMENT ON COLUMN depstore.sense_collocates.other_pos IS 'The collocate''s part of speech.';
COMMENT ON COLUMN depstore.sense_collocates.shown_by IS
    'Whose collocate it is, as lemma/POS: the word''s, or that of a name that is spelt alike.';

COMMENT ON FUNCTION depstore.concordance IS
    'The hits of a word (ARRAY[''run/VERB'']) or of dependencies (ARRAY[''obj'', ''run/VERB'', ''team/NOUN'']).';
COMMENT ON FUNCTION depstore.hit_count IS
    'How many rows the whole concordance has.';
COMMENT ON FUNCTION depstore.good_examples IS
    'The sentences of a word or phrase that would serve best in a dictionary.';
COMMENT ON FUNCTION depstore.frequencies IS
    'The hits of a word or phrase for each value of a key, and per million tokens.';
COMMENT ON FUNCTION depstore.keywords IS
    'The words, and then the dependencies, that are commoner in a corpus than in another, by falling LLR.';
COMMENT ON FUNCTION depstore.paradigmatic_class IS
    'Every word of a space that has a context. in_top tells whether the word keeps it among its top R.';
COMMENT ON FUNCTION depstore.indirect_vector IS
    'The sum of the direct vectors of a class''s in_top members, leaving out one word (run, or run/VERB).';
COMMENT ON FUNCTION depstore.top_preferences IS
    'A word''s best rows of the view preferences in one relation, as its head or, if inverse, as its dependent.';
COMMENT ON FUNCTION depstore.measure IS
    'An association measure by name, from a count, its row total, its column total and the grand total.';
COMMENT ON FUNCTION depstore.llr IS 'Internal: see measure.';
COMMENT ON FUNCTION depstore.log_dice IS 'Internal: see measure.';
COMMENT ON FUNCTION depstore.pmi IS 'Internal: see measure.';
COMMENT ON FUNCTION depstore.context_id IS 'Internal: packs a context.';
COMMENT ON FUNCTION depstore.context_parts IS 'Internal: unpacks a context.';
COMMENT ON FUNCTION depstore.delete_shared_rows IS 'Internal: clears a corpus out of the shared partitions.';
COMMENT ON FUNCTION depstore.partners IS 'Internal: a word''s partners in a relation, from a count up.';
COMMENT ON FUNCTION depstore.margin IS 'Internal: a word''s total in a relation.';
COMMENT ON FUNCTION depstore.best_partners IS 'Internal: see top_preferences.';
COMMENT ON FUNCTION depstore.class_members IS 'Internal: see paradigmatic_class.';
COMMENT ON FUNCTION depstore.class_vectors IS 'Internal: see paradigmatic_class.';
COMMENT ON FUNCTION depstore.class_counts IS 'Internal: the words that have a context, with their counts.';
COMMENT ON FUNCTION depstore.refuse_stale_read IS 'Internal: raises the error of readable_corpora.';
COMMENT ON VIEW depstore.readable_corpora IS 'Internal: the corpora, or an error for one whose rows are out of reach.';
COMMENT ON FUNCTION depstore.int4_at IS 'Internal: reads a number from bytes.';
COMMENT ON FUNCTION depstore.int8_at IS 'Internal: reads a number from bytes.';
COMMENT ON FUNCTION depstore.dependency_hits IS 'Internal: unpacks a dependency''s hits.';
COMMENT ON FUNCTION depstore.log_ratio IS 'Internal: see keywords.';
COMMENT ON FUNCTION depstore.per_million IS 'Internal: see frequencies.';
COMMENT ON FUNCTION depstore.records_below IS 'Internal: searches sorted bytes.';
COMMENT ON FUNCTION depstore.records_between IS 'Internal: slices sorted bytes.';
COMMENT ON FUNCTION depstore.word_hits IS 'Internal: unpacks a word''s hits.';
COMMENT ON FUNCTION depstore.sentence_of IS 'Internal: finds a token''s sentence.';
COMMENT ON FUNCTION depstore.sentence_links IS 'Internal: unpacks a sentence''s dependencies.';
COMMENT ON FUNCTION depstore.origin_of IS 'Internal: finds a token''s source, document and metadata.';
COMMENT ON FUNCTION depstore.marks_of IS 'Internal: finds tokens in their sentence''s text.';
COMMENT ON FUNCTION depstore.marked IS 'Internal: puts two words in square brackets.';
COMMENT ON FUNCTION depstore.corpus_named IS 'Internal: a corpus''s row, or an error.';
COMMENT ON FUNCTION depstore.phrase_links IS 'Internal: a phrase''s dependencies by id.';
COMMENT ON FUNCTION depstore.value_for IS 'Internal: a passage''s value for a key.';
COMMENT ON FUNCTION depstore.wanted_values IS 'Internal: see tokens_passing.';
COMMENT ON FUNCTION depstore.passing IS 'Internal: see tokens_passing.';
COMMENT ON FUNCTION depstore.tokens_passing IS 'Internal: the tokens that pass a filter.';
COMMENT ON FUNCTION depstore.key_ranges IS 'Internal: see hits.';
COMMENT ON FUNCTION depstore.word_matches IS 'Internal: see hits.';
COMMENT ON FUNCTION depstore.link_matches IS 'Internal: see hits.';
COMMENT ON FUNCTION depstore.phrase_matches IS 'Internal: see hits.';
COMMENT ON FUNCTION depstore.hits IS 'Internal: the tokens of a word''s or a phrase''s hits.';
COMMENT ON FUNCTION depstore.sort_key IS 'Internal: see concordance.';
COMMENT ON FUNCTION depstore.function_tag IS 'Internal: a function word''s tag.';
COMMENT ON FUNCTION depstore.example_flaws IS 'Internal: see good_examples.';
COMMENT ON FUNCTION depstore.best_examples IS 'Internal: see good_examples.';
COMMENT ON FUNCTION depstore.keywords_among IS 'Internal: see keywords.';
COMMENT ON FUNCTION depstore.frame_example IS 'Internal: see the view frames.';
COMMENT ON FUNCTION depstore.counted_tokens IS 'Internal: see keywords.';
COMMENT ON FUNCTION depstore.keeps_sentences IS 'Internal: whether a corpus keeps all its sentences.';
COMMENT ON VIEW depstore.passages IS 'Internal: runs of sentences with one origin.';
