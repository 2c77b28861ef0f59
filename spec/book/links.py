"""Checks the links within a folder of HTML. Links to other sites are not followed."""

from __future__ import annotations

from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit


class Page(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.ids: set[str] = set()
        self.links: list[str] = []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for name, value in attrs:
            if value and name == "id":
                self.ids.add(value)
            if value and name in ("href", "src") and tag != "base":
                self.links.append(value)


def broken_links(folder: Path) -> list[str]:
    pages = {path.resolve(): Page(path) for path in folder.rglob("*.html")}

    def leads_somewhere(origin: Path, link: str) -> bool:
        url = urlsplit(link)
        if url.scheme:
            return True
        target = (origin.parent / unquote(url.path)).resolve() if url.path else origin
        if url.fragment:
            return target in pages and unquote(url.fragment) in pages[target].ids
        return target.exists()

    return [
        f"{path}: the link to {link} leads nowhere"
        for path, page in pages.items()
        for link in page.links
        if not leads_somewhere(path, link)
    ]
