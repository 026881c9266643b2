"""Fitting low-rank factors to a corpus.

Each load gives the 60,000 commonest words two dense factors of 128 dimensions, from the corpus alone. Both are a
word's coordinates, U·S, in a truncated SVD of rows that have length 1 and are centred. The SVD is fitted on the
commonest words, and the others are projected. A small corpus gets one dimension for every five words fitted, and at
least two.

- The word factor W(w) says which words can stand in its place. Its row is ln(1 + weight / 4) over its best 1,000
  contexts. Each space is fitted alone, on up to 8,000 words and their 50,000 commonest contexts. W has length 1.

- The topic factor T(w) says what the word goes with. All spaces are fitted together, on up to 6,000 words. If w
  shares a sentence n times with v, one of the 5,000 commonest words, and N is the sum of its n, its row has

      max(0, ln(n / (N · p(v)))) · n / (n + 1),   where p(v) is count(v)^0.75, scaled to sum to 1

  Each dimension is then divided by the square root of its standard deviation, and T is brought to length 1. Its
  length before that, over the median among the 10,000 commonest words, is the word's topicality.

- The class factor K(c) of a context is the sum of its members' W, each times ln(1 + weight), at length 1. With m for
  the sum of those multipliers, the class's coherence is the length of that sum over m.

- A space's typical contexts are 1,000 with small, coherent classes: those of highest coherence · topicality / m^0.1,
  where the topicality is the other word's. That word is among the 5,000 commonest, and has one such context at most.
  They need an m of 20 or more, or else a place among the space's 2,000 highest. Where there are more than enough, one
  is passed over once two with a like class (K · K over 0.85) are taken.

- K is kept for those, and for the 10,000 other contexts of each space with the highest m. For the rest it is 0.

Topics come from about 2,000 sentences a word at most, out of a sample of about 30 million content words. A sentence
is drawn by a checksum of its text, and its first 256 content words count. Unless a corpus keeps all its sentences, n
counts dependencies of any relation instead. Weights are those of the corpus's measure, so `reweigh` changes W and K,
but not T.

A load sets aside on disk what the fit needs: a sample of the sentences as they are merged, and the vectors as they
are ranked. Every sum runs in an order set by counts and text, and BLAS runs on one thread. So on one machine a corpus
has the same factors, bit for bit, however it was loaded.
"""
