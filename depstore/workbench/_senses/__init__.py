"""A word's senses as the corpus shows them: finding them, describing them, and labelling its uses."""
