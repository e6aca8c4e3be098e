"""`mfibench report`: figures, verdicts and a page from stored results."""

from pathlib import Path
from typing import Annotated

import typer


def command(
    label: Annotated[str, typer.Option(help="The label of the results.")] = "local",
    out: Annotated[
        Path, typer.Option(help="The folder that holds results/, and gets plots/ and reports/.")
    ] = Path(),
) -> None:
    """Draw the stored results, judge the papers' claims, and print the report's path."""
    from mfibench.report.build import write_report  # Matplotlib would slow `mfibench --help`

    print(write_report(out, label))
