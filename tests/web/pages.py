"""Reading a page without a browser, and the odd words that the pages must carry."""

from html.parser import HTMLParser

ODD_LEMMAS = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    "o'clock",
    "km/h",
    "../../a",
    "c#2",
    "why?&a=%41+",
    "f(x, y)",
    "{{7*7}}",
    "dir\\temp\\",
    "ice cream",
]
ODD_MARKER = "<u>(at,"


class Page(HTMLParser):
    """The tags of a response, each as its attributes with `tag` and `text`."""

    def __init__(self, response, status=200):
        super().__init__()
        assert response.status_code == status, response.text
        self.elements, self._open = [], []
        self.feed(response.text)

    def handle_starttag(self, tag, attrs):
        self.elements.append({**dict(attrs), "tag": tag, "text": ""})
        if tag not in ("meta", "link", "input", "col"):
            self._open.append(self.elements[-1])

    def handle_endtag(self, tag):
        assert self._open.pop()["tag"] == tag

    def handle_data(self, data):
        for element in self._open:
            element["text"] += data

    def texts(self, tag):
        return [" ".join(element["text"].split()) for element in self.elements if element["tag"] == tag]

    def links(self, text=None):
        anchors = (element for element in self.elements if element["tag"] == "a")
        return [each["href"] for each in anchors if text in (None, " ".join(each["text"].split()))]

    def links_in_main(self):
        start = [element["tag"] for element in self.elements].index("main")
        return [each["href"] for each in self.elements[start:] if each["tag"] == "a"]

    def __contains__(self, text):
        return text in self.texts("main")[0]
