"""asv's benchmarks. See docs/tracking.md.

asv runs these against older commits. So that every commit gets the same cells and checks, the suite
(`mfibench`) is taken from this clone, and only the library (`mfimine`) from the commit under test.
"""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "benchmarks"))
