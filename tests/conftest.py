import os

import pytest

from support import Project, clean_environment, render


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """Give every test its own home and none of this machine's settings."""
    environment = clean_environment(tmp_path_factory.mktemp("home"))
    for name in list(os.environ):
        if not name.startswith("PYTEST_"):
            monkeypatch.delenv(name)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)


@pytest.fixture(scope="session")
def rendered(tmp_path_factory):
    """One real render, which the `project` fixture copies."""
    folder = tmp_path_factory.mktemp("rendered")
    return render(folder, env=clean_environment(tmp_path_factory.mktemp("home")))


@pytest.fixture
def project(rendered, tmp_path):
    """A generated project with the `general` and `python` sets, committed."""
    return Project.copy(rendered, tmp_path / "my project")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and FAIL_ON_SKIP:
        report.outcome = "failed"
        report.longrepr = f"Skipped, and FAIL_ON_SKIP is set: {report.longrepr}"
    return report


FAIL_ON_SKIP = bool(os.environ.get("FAIL_ON_SKIP"))
