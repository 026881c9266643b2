"""The wheel works away from the checkout, with only the core packages."""

import os
import subprocess
import sys
import zipfile

from hatchling.builders.wheel import WheelBuilder

from tests.paths import ROOT, SAMPLE

_PROGRAM = """
import sys
for extra in "distributed flask fsspec openpyxl pandas polars pyarrow sentence_transformers spacy".split():
    sys.modules[extra] = None
import depstore
with depstore.connect(sys.argv[1]) as store:
    store.load(sys.argv[2])
    print(depstore.__file__, store.corpus().most_similar("obj(run, team)", 1)[0].word)
    try:
        store.corpus().export_counts("counts.parquet")
    except depstore.MissingExtra as error:
        print(error)
"""


def test_the_wheel_migrates_loads_and_composes(tmp_path, new_database):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        assert not [name for name in archive.namelist() if "__pycache__" in name]
        archive.extractall(tmp_path / "site")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    with new_database() as url:
        done = subprocess.run(
            [sys.executable, "-c", _PROGRAM, url, SAMPLE], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
    assert done.stdout.startswith(f"{tmp_path}/site/depstore/__init__.py manage/VERB\n"), done.stderr
    assert "pip install '.[parquet]'" in done.stdout
