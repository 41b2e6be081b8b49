import shutil

import pytest
from hypothesis import settings
from kit import Learner
from playwright.sync_api import sync_playwright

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


@pytest.fixture
def browser_page():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1200, "height": 2400})
        page.set_default_timeout(90_000)
        yield page
        browser.close()
