"""Programs that the manual shows."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def example(page, language, number=0):
    """One of a page's blocks of code in this language."""
    return re.findall(rf"^```{language}\n(.*?)^```$", (DOCS / page).read_text(), re.DOTALL | re.MULTILINE)[number]
