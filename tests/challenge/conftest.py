import pytest

from tests.challenge.world import World


@pytest.fixture
def world(db, built):
    """A public challenge whose first round is open, with two teams and no submission yet."""
    return World(built)


@pytest.fixture
def entered(world):
    """Both teams have one scored submission, `ours` and `theirs`, and the round is still open."""
    world.ours, world.theirs = world.submit("captain", skill=9), world.submit("rival", skill=1, seed=1)
    world.run_jobs()
    return world
