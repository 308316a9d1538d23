import os

import pytest

from support import NEW_GIT, Project, clean_environment, render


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


@pytest.fixture
def new_git(isolated, monkeypatch):
    """Put a current git, and jj, first on the PATH."""
    if not (NEW_GIT / "git").exists():
        pytest.skip("a current git is not installed: `make test` needs micromamba")
    monkeypatch.setenv("PATH", f"{NEW_GIT}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def reftable(new_git, monkeypatch):
    """New repos keep their refs as git 3.0 plans to, with no reflog files."""
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", "reftable")


@pytest.fixture(params=["files", "reftable"])
def ref_format(request):
    """Run a test under each way of storing refs. Ask for this before `project`."""
    if request.param == "reftable":
        request.getfixturevalue("reftable")
    return request.param


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and FAIL_ON_SKIP:
        report.outcome = "failed"
        report.longrepr = f"Skipped, and FAIL_ON_SKIP is set: {report.longrepr}"
    return report


FAIL_ON_SKIP = bool(os.environ.get("FAIL_ON_SKIP"))
