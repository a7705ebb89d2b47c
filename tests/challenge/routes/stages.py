"""The words in which each module of this folder says who may use its routes.

A module has `ACCESS`, which maps a route's name to a rule, or to a rule for each HTTP method. A rule
is a set of roles, or a function of the stage and the path's keys that gives one. It need not mention
those who cannot see the challenge at all. A module may also have `prepare(world, stage)`, which creates
what its paths refer to and returns their keys; a list of values is tried one by one.
"""

from tests.challenge.world import PEOPLE, ROLES

# "closed" has the held-out results out; "revealed" still hides the prospective set; "all out" does not.
STAGES = ("draft", "by invitation", "open", "judging", "closed", "set revealed", "revealed", "all out")
RESULTS_OUT = STAGES[4:]
CHALLENGE_REVEALED = ("revealed", "all out")
SET_REVEALED = ("set revealed", "all out")

EVERYONE, SIGNED_IN, NOBODY = set(ROLES), set(PEOPLE), set()
ORGANIZER, INSIDERS = {"organizer"}, {"organizer", "curator"}
TEAM, CAPTAINS = {"captain", "teammate"}, {"captain", "rival"}
COMPETITORS = TEAM | CAPTAINS


def once_revealed(before):
    return lambda stage, keys: EVERYONE if stage in CHALLENGE_REVEALED else before


def truth_is_out(stage, set_name):
    return stage == "all out" if set_name == "later" else stage in CHALLENGE_REVEALED
