"""The jobs of benchmark.py, a module each."""
