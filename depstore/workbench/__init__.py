"""The work behind a corpus's methods: from what users give to what they get."""
