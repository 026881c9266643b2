#!/usr/bin/env python3
"""Load CoNLL-U into a store. It takes the arguments of `depstore load`."""

import sys

from depstore.cli import main

if __name__ == "__main__":
    main(["load", *sys.argv[1:]])
