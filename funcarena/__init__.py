"""Build, host and score gene function prediction challenges.

>>> import funcarena
>>> challenge = funcarena.example()
>>> scores = funcarena.predict("diffusion", challenge.release)
>>> results = funcarena.score(challenge, {"diffusion": scores})
>>> list(results.terms)[:7]
['submission', 'set', 'term', 'category', 'positives', 'negatives', 'auc']
"""

# No module is named like one of these functions: importing it would put the module in the function's place.
lazy from funcarena.cafa import cafa_eval, write_results
lazy from funcarena.challenges import Challenge, build, example
lazy from funcarena.client.participant import Client
lazy from funcarena.client.records import Status, Submission
lazy from funcarena.comparison import Comparison
lazy from funcarena.cross_validation import CrossValidation, cross_validate
lazy from funcarena.entries import check, write_scores
lazy from funcarena.evaluation import score
lazy from funcarena.methods import predict
lazy from funcarena.release import Release, open_release
lazy from funcarena.results import Results
lazy from scoring.errors import InputError

__all__ = [
    "Challenge",
    "Client",
    "Comparison",
    "CrossValidation",
    "InputError",
    "Release",
    "Results",
    "Status",
    "Submission",
    "build",
    "cafa_eval",
    "check",
    "cross_validate",
    "example",
    "open_release",
    "predict",
    "score",
    "write_results",
    "write_scores",
]
