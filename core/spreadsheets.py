"""Keep text as text when a table is opened in a spreadsheet."""

import re

# A spreadsheet runs a cell that starts like this. A word such as `-ism` would show as an error.
FORMULA = re.compile(r"^('*[=+\-@\t\r])")


def defuse(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    return FORMULA.sub(r"'\1", text)


def restore(text: str) -> str:
    """Undo `defuse`."""
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text
