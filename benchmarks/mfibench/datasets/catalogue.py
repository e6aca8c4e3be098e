"""The FIMI benchmark datasets: what each is, who made it, and where it is kept."""

import os
from pathlib import Path
from typing import NamedTuple

import platformdirs

BUNDLED = {"chess": Path(__file__).with_name("chess.dat")}

_FIMI = (
    "https://fimi.uantwerpen.be/data/{name}.dat.gz",
    "https://fimi.uantwerpen.be/data/{name}.dat",
    "http://fimi.uantwerpen.be/data/{name}.dat",
)
_GITHUB = "https://raw.githubusercontent.com/"
_FPTREE = _GITHUB + "hyperair/fptree/ba672988b432266eff34b8f160d8b55a8afe4abe/datasets/{name}.dat"
_AAFI = _GITHUB + "kayikunmi/AAFI/cb3a52f58d5723235dc27ddfd87fd5927281ec97/datasets/{name}.dat.gz"
_LAB = (
    _GITHUB + "JacobNorlin/DataMiningLab2/0b67564ab514e8be2d6059d53752acdcfa6e36a9/data/{name}.dat"
)
_RPI = "https://www.cs.rpi.edu/~zaki/Workshops/FIMI/data/{name}.dat.gz"


class Entry(NamedTuple):
    rows: int
    items: int
    sha256: str  # of the unpacked file
    mirrors: tuple[str, ...]
    credit: str
    synthetic: bool = False
    dense: bool = True


CATALOGUE = {
    "chess": Entry(
        3196,
        75,
        "341d0ff8676e053dd3b417d61f84c732736154f987ce56975a099b07460957f5",
        (),
        "UCI kr-vs-kp (Alen Shapiro), CC BY 4.0, with Roberto Bayardo's item numbers",
    ),
    "mushroom": Entry(
        8124,
        119,
        "6cf94bc482712c3936f0b40c921381ab2b776c3d9941880fecac4d83ca5cbeb5",
        (_FPTREE, _RPI, *_FIMI),
        "UCI Mushroom (Schlimmer), prepared by Roberto Bayardo",
    ),
    "connect": Entry(
        67557,
        129,
        "4af29e7a6e3dc9da6698ddd6440d619a76450623ee2166c011e317c58291fd8a",
        (_AAFI, _FPTREE, *_FIMI),
        "UCI Connect-4 (Tromp), prepared by Roberto Bayardo",
    ),
    "pumsb": Entry(
        49046,
        2113,
        "46cbcb3b491d7948aaadc5a6a858c13d14fe3bc031a03cd1b5685a19843ec180",
        (_FPTREE, _RPI, *_FIMI),
        "US census PUMS, prepared by Roberto Bayardo",
    ),
    "pumsb_star": Entry(
        49046,
        2088,
        "95871a1109496a716742dfc81be91d3f9a3af3f9c4ffb4ac8ca43fbae7faf3c0",
        (_FPTREE, _RPI, *_FIMI),
        "pumsb without the items of 80% support or more, prepared by Roberto Bayardo",
    ),
    "retail": Entry(
        88162,
        16470,
        "d967431ba522e32f0fbb243f2ee113ecd4cb374cb0234c1b0858dae1d499a055",
        (_AAFI, *_FIMI),
        "Tom Brijs et al., KDD 1999; its terms ask for an acknowledgment",
        dense=False,
    ),
    "T10I4D100K": Entry(
        100000,
        870,
        "464d7b87aa7fdc0dc432ddad0493515569b2968b0f229ce39399c454a8c62e0c",
        (_LAB, *_FIMI),
        "IBM Quest generator",
        synthetic=True,
        dense=False,
    ),
}


def find_dataset(name: str) -> str:
    """The catalogue's spelling of `name`, which may be in any case, or `pumsb*`."""
    for known in CATALOGUE:
        if known.lower() == name.lower().replace("*", "_star"):
            return known
    raise ValueError(f"Unknown dataset {name!r}. Choose from: {', '.join(CATALOGUE)}.")


def cache_folder() -> Path:
    moved = os.environ.get("MFIBENCH_CACHE")
    return Path(moved).expanduser() if moved else platformdirs.user_cache_path("mfibench")


def cached_path(name: str) -> Path:
    """Where the dataset's FIMI file is, if this machine has it."""
    return BUNDLED.get(name) or cache_folder() / f"{name}.dat"
