"""A view's table as a file to save."""

import codecs
import re
import shutil
import tempfile
from pathlib import Path

from flask import Response, send_file

from depstore.web import _links
from depstore.web._views import View

FORMATS = {
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def download(view: View, table: str, format: str) -> Response:
    content = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    try:
        if format != "xlsx":
            content.write(codecs.BOM_UTF8)  # without which Excel garbles all but ASCII
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"table.{format}")
            view.write(table, path)
            with path.open("rb") as file:
                shutil.copyfileobj(file, content)
    except BaseException:
        content.close()
        raise
    content.seek(0)
    words = re.findall(r"\w+", " ".join([view.corpus.name, *_links.sought().values()]))
    name = f"{'-'.join(words)[:60]}-{table}.{format}"
    return send_file(content, FORMATS[format], as_attachment=True, download_name=name)
