from depstore.cli import main

main()
