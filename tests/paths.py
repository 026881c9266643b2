"""Where the tests find their files."""

from pathlib import Path

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
WILD = ROOT / "tests" / "wild"
SAMPLE = ROOT / "scripts" / "sample.conllu"
SHARED = ROOT.parent / "shared"
