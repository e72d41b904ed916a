import shutil

import pytest

from tests.cli.quarrel import QUARREL
from tests.cli.runner import Cli
from turntale.sessions import Catalog


@pytest.fixture(scope="session")
def catalog():
    return Catalog([QUARREL])


@pytest.fixture(scope="session")
def quarrels(tmp_path_factory, catalog):
    cli = Cli(tmp_path_factory.mktemp("quarrels") / "store.db", catalog)
    start = "new", "quarrel", "--player", "Ana", "--player", "Bo", "--seed", 1
    cli.ok(*start, "--name", "fresh")
    cli.ok(*start, "--name", "bids", "--setup", "fence")
    return cli.db


@pytest.fixture
def cli(tmp_path, catalog, quarrels):
    """A store with two sessions of the Quarrel: `fresh`, and `bids`, which awaits move 4."""
    return Cli(shutil.copy(quarrels, tmp_path), catalog)
