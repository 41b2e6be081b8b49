import shutil

import pytest
from hypothesis import settings
from kit import Learner

from chalkup.course import setup

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def fresh_workspace(tmp_path_factory):
    root = tmp_path_factory.mktemp("fresh")
    list(setup.init(root))
    return root


@pytest.fixture
def learner(fresh_workspace, tmp_path):
    return Learner(shutil.copytree(fresh_workspace, tmp_path / "my workspace"))


@pytest.fixture(autouse=True)
def outside_any_workspace(tmp_path, monkeypatch):
    """Or a test could write to the history of the clone that it runs in."""
    monkeypatch.chdir(tmp_path)
