import pytest
from django.test import Client


@pytest.fixture
def tus(world):
    return Client(SERVER_NAME="localhost", headers={"Authorization": f"Token {world.token}", "Tus-Resumable": "1.0.0"})
