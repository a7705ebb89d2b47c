import pytest

from funcarena import open_release, predict


@pytest.fixture
def release(built):
    return open_release(built.path)


@pytest.fixture(scope="session")
def entries(built):
    return {name: predict(name, built.path) for name in ("diffusion", "straw-man")}
