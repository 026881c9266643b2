-- name: export_counts
-- Every dependency, under the columns that an import reads, in the order of its text.
SELECT r.name, h.lemma, d.lemma, x.count, h.pos, d.pos, x.transitive, h.count, d.count
FROM depstore.stored_dependencies x
JOIN depstore.stored_relations r ON r.corpus = %(id)s AND r.id = x.relation
JOIN depstore.stored_words h ON h.part = %(generation)s AND h.id = x.head
JOIN depstore.stored_words d ON d.part = %(generation)s AND d.id = x.dependent
WHERE x.part = %(dependency_part)s
ORDER BY r.name COLLATE "C", h.lemma COLLATE "C", h.pos COLLATE "C", d.lemma COLLATE "C", d.pos COLLATE "C";
