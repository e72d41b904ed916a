import tempfile

import pytest

from tests.cli.runner import Cli


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path / "store.db")


@pytest.fixture(autouse=True)
def _keep_scripts_in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
