"""Rewrite the tables of docs/results.md from the stored results: python -m docs.update_results

A line `<!-- results PLAN -->` or `<!-- results PLAN PROFILE -->` marks the table directly below
it, with the list of notes that follows that table. Under a new marker, the table is added.
"""

import re
from pathlib import Path

from tcsnb.project.measured import results_table

PAGE = Path(__file__).with_name("results.md")
MARKED = re.compile(
    r"^(<!-- results (\S+)(?: (\S+))? -->)\n(?:(?:\|.*\n)+(?:\n(?:- .*\n)+)?)?", re.MULTILINE
)


def updated(page: str) -> str:
    def table(marker: re.Match[str]) -> str:
        return f"{marker[1]}\n{results_table(marker[2], marker[3]).markdown()}"

    return MARKED.sub(table, page.rstrip("\n") + "\n")


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
