import sys
from pathlib import Path

from agent_tutor import course
from scripts import refresh
from scripts.refresh.page import Page
from scripts.refresh.runs import CannotRun

FOLDERS = [course.ROOT, *course.CHAPTERS.values(), *course.EXTRAS.values()]
PAGES = [file for folder in FOLDERS for file in sorted(folder.glob("README*.md"))]
PAGES += sorted(course.ROOT.glob("docs/chat-templates*.md"))
PAGES += sorted(course.ROOT.glob("docs/testing-rules*.md"))


def pages_named(name: str) -> list[Path]:
    path = course.FOLDERS.get(name, Path(name)).resolve()
    found = [page for page in PAGES if path in (page, page.parent)]
    if not found:
        sys.exit(f"{name} is no page that quotes a program.\n\n{refresh.__doc__}")
    return found


def main(names: list[str]) -> int:
    status = 0
    for file in [page for name in names for page in pages_named(name)] or PAGES:
        page = Page(file)
        try:
            text = page.refreshed()
        except CannotRun as error:
            page.errors.append(f"{file} was left as it is: {error}")
            text = page.text
        if text != page.text:
            file.write_text(text, "utf-8", newline="\n")
            print(f"Rewrote {file.relative_to(course.ROOT)}")
        for problem in page.errors:
            print(problem, file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
