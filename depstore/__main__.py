from depstore.cli import run

run()
