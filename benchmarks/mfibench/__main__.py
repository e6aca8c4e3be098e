"""`python -m mfibench`."""

from mfibench.cli import main

main()
