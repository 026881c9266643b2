"""Finding and opening what a load reads."""
