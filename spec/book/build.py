"""Builds the specification and the manual as one mdBook, and checks every link in it.

The pages are plain Markdown, so that they also read well in a checkout. This script adds what only
a book can have: a link on every clause id, and on every source that a note cites.
"""

import html
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from links import broken_links

HERE = Path(__file__).resolve().parent
SPEC = HERE.parent
ROOT = SPEC.parent
MANUAL = ROOT / "conformance/cli/manual"
PAGES = ROOT / "target/book/pages"
HTML = ROOT / "target/book/html"

FENCED_BLOCK = re.compile(r"(^```.*?^```$)", re.MULTILINE | re.DOTALL)
CLAUSE = re.compile(r"^\*\*`([^`]+)`\*\*(?= \()", re.MULTILINE)
SOURCE = re.compile(r"^\| \[([\w-]+)\] \|", re.MULTILINE)
LINK = re.compile(r"!?\[(?P<text>[^\]]*)\]\((?P<path>[^)#]*)(?P<fragment>#[^)]*)?\)")
CITATION_IN_BLOCK = re.compile(r"(?<=[@\[ ])[a-z]+(?:\.[a-z0-9-]+)+")
# In order: a clause's heading, a source's row, a link, code, and a citation.
INLINE = re.compile(
    "|".join([CLAUSE.pattern, SOURCE.pattern, LINK.pattern, r"`[^`]+`", r"\[[\w-]+\]"]),
    re.MULTILINE,
)


def read(page: Path) -> str:
    return page.read_text(encoding="utf-8")


def place_in_book(file: Path) -> Path:
    if file.is_relative_to(MANUAL):
        return PAGES / "manual" / file.relative_to(MANUAL)
    if file.is_relative_to(SPEC):
        return PAGES / file.relative_to(SPEC)
    return PAGES / "repository" / file.relative_to(ROOT)


def href(page: Path, target: Path) -> str:
    return Path(os.path.relpath(place_in_book(target), place_in_book(page).parent)).as_posix()


def pages_linked_from(text: str, folder: Path) -> list[Path]:
    targets = [(folder / link["path"]).resolve() for link in LINK.finditer(text)]
    pages = [page for page in targets if page.suffix == ".md" and page.is_relative_to(folder)]
    return list(dict.fromkeys(pages))


def table_of_contents() -> dict[str, list[Path]]:
    """The parts of the book, taken from the tables that the two index pages already have."""
    front, manual = SPEC / "README.md", MANUAL / "README.md"
    chapters = read(front).split("\n## Chapters\n")[1].split("\n## ")[0]
    parts = {"The specification": [front]}
    for table in chapters.strip().split("\n\n"):
        if table.startswith("|"):
            parts[table.split("|")[1].strip()] = pages_linked_from(table, SPEC)
    parts["The manual"] = [manual, *pages_linked_from(read(manual), MANUAL)]
    return parts


def summary(parts: dict[str, list[Path]]) -> str:
    lines = ["# Summary"]
    for part, pages in parts.items():
        lines += ["", f"# {part}", ""]
        for page in pages:
            title = read(page).splitlines()[0].removeprefix("# ")
            lines.append(f"- [{title}]({place_in_book(page).relative_to(PAGES).as_posix()})")
    return "\n".join(lines) + "\n"


class Book:
    def __init__(self, pages: list[Path]) -> None:
        self.pages = pages
        self.clauses = {name: page for page in pages for name in CLAUSE.findall(read(page))}
        self.references = SPEC / "references.md"
        self.sources = SOURCE.findall(read(self.references))

    def stage(self, page: Path) -> None:
        pieces = FENCED_BLOCK.split(read(page))
        for index in range(0, len(pieces), 2):
            pieces[index] = INLINE.sub(lambda found: self.linked(page, found[0]), pieces[index])
        for index in range(1, len(pieces), 2):
            pieces[index] = self.linked_block(page, pieces[index])
        place_in_book(page).parent.mkdir(parents=True, exist_ok=True)
        place_in_book(page).write_text("".join(pieces), encoding="utf-8")

    def linked_block(self, page: Path, block: str) -> str:
        """Markdown has no links within a code block, so one that cites a clause becomes HTML."""
        fence, code = block.removesuffix("```").split("\n", 1)
        if not any(name in self.clauses for name in CITATION_IN_BLOCK.findall(code)):
            return block

        def link(found: re.Match[str]) -> str:
            name = found[0]
            if name not in self.clauses:
                return name
            chapter = href(page, self.clauses[name].with_suffix(".html"))
            return f'<a href="{chapter}#{name}">{name}</a>'

        code = CITATION_IN_BLOCK.sub(link, html.escape(code))
        return f'<pre><code class="language-{fence.removeprefix("```")}">{code}</code></pre>'

    def linked(self, page: Path, text: str) -> str:
        name = text.strip("*`[]| ")
        if text.startswith("**"):
            return f'<a id="{name}" href="#{name}"><strong><code>{name}</code></strong></a>'
        if text.startswith("|"):
            return f'| <a id="{name}"></a>\\[{name}\\] |'
        if link := LINK.fullmatch(text):
            return self.moved_link(page, link)
        if text.startswith("`") and name in self.clauses:
            return f"[{text}]({href(page, self.clauses[name])}#{name})"
        if text.startswith("[") and name in self.sources:
            return f"[\\[{name}\\]]({href(page, self.references)}#{name})"
        return text

    def moved_link(self, page: Path, link: re.Match[str]) -> str:
        if not link["path"] or "://" in link["path"]:
            return link[0]
        target = (page.parent / link["path"]).resolve()
        if not target.exists():
            sys.exit(f"{page} links to {link['path']}, which does not exist")
        if link[0].startswith("!"):
            place_in_book(target).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(target, place_in_book(target))
            return f"![{link['text']}]({href(page, target)})"
        if target in self.pages:
            return f"[{link['text']}]({href(page, target)}{link['fragment'] or ''})"
        # The rest of the repository is not in the book, so the reader is given its path.
        return f"{link['text']} (`{target.relative_to(ROOT).as_posix()}`)"


def main() -> None:
    parts = table_of_contents()
    book = Book([page for pages in parts.values() for page in pages])
    for page in MANUAL.glob("*.md"):
        if page not in book.pages:
            sys.exit(f"{page} has no row in the manual's index")
    shutil.rmtree(PAGES, ignore_errors=True)
    for page in book.pages:
        book.stage(page)
    (PAGES / "SUMMARY.md").write_text(summary(parts), encoding="utf-8")

    if not shutil.which("mdbook"):
        sys.exit("mdbook is not installed: run `cargo install mdbook --locked`")
    subprocess.run(["mdbook", "build", str(HERE)], check=True)
    if broken := broken_links(HTML):
        sys.exit("\n".join(broken))
    print(f"{len(book.pages)} pages, {len(book.clauses)} clauses: {HTML / 'index.html'}")


if __name__ == "__main__":
    main()
