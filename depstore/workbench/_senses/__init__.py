"""A word's senses as the corpus shows them: finding them, describing them, and labelling its uses.

T and W are the topic and word factors of docs/method.md.

A word's senses come from about 1,200 of its hits, drawn by their sentences' checksums. Each use gets a profile of two
halves, from the factors:

- Topic: The unit sum of T(x) · topicality · (1 + 3 / distance) / (1 + share / 0.0001) over the sentence's other
  content words. The k-th dimension counts k^0.15 times, since the first ones part broad fields.

- Class: 0.6 c / √(c · c + 0.09). Here c sums, over the use's contexts, the W of each one's 20 best members but the
  word, each times ln(1 + weight), over 5 more than the sum of those multipliers.

k-means by cosine makes up to 10 clusters. The two most alike groups of them are then merged, for as long as

    0.8 topic cosine + 0.2 class cosine − 0.03 ln(2 n / N) + 0.5 / n − 0.15 t ≥ 0.23

The cosines are means over pairs of clusters, n of the N uses are in the smaller group, and t is the length of the
larger one's mean topic. So a rare sense must be more distinct, and so must one of a word that occurs with any topic.
The groups with 4% of the uses, and 20 at least, are the senses. A use has the sense whose centre is nearest.

A sense's neighbours are the members of its 40 commonest contexts' classes, ranked by W · (class + 0.5 W(word)) + 0.5
T · topic.

Profiles and centres are rounded so that their sums are exact, in any order.
"""
