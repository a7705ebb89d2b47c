"""Fill the benchmark's site up to a number of teams with simulated results, and time their comparison."""

import json
import sys
import time
from dataclasses import replace

from challenge.processes import tune_for_batch_work
from challenge.startup import load_django


def main(count: int) -> None:
    import numpy as np
    from django.test import Client

    from challenge.accounts.models import User
    from challenge.challenges.archives import open_built
    from challenge.challenges.models import Challenge
    from challenge.results.boards import refresh_boards
    from challenge.results.store import load_result, store_result
    from challenge.uploads.models import Upload

    challenge, random = Challenge.objects.get(), np.random.default_rng(count)
    built, model = open_built(challenge), challenge.submissions.exclude(team=None).latest("id")
    truth = built.sets["held-out"]
    results = load_result(model.results.get(set_digest=truth.digest()).stored_name)
    for number in range(challenge.teams.count(), count):
        team = challenge.teams.create(name=f"Simulated team {number}", accepted_rules=1)
        upload = Upload.objects.create(team=team, file_name="simulated", length=1, offset=1)
        fields = {"round": model.round, "received_at": model.received_at, "receipt": model.receipt, "state": "scored"}
        submission = challenge.submissions.create(team=team, upload=upload, **fields)
        skill = random.uniform(0.5, 2)
        own = replace(
            results,
            measures=results.measures ** (skill * random.uniform(0.5, 2, results.measures.shape)),
            share_below=results.share_below**skill,
        )
        store_result(submission, built.release, truth, own).save()

    start = time.perf_counter()
    refresh_boards.run(challenge.pk)
    seconds, organizer = time.perf_counter() - start, Client()
    organizer.force_login(User.objects.get(may_organize=True))
    term = built.release.terms.names[truth.positives.terms[0]]
    print(json.dumps({"seconds": seconds, "term": term, "entry": model.pk, "session": organizer.session.session_key}))


if __name__ == "__main__":
    tune_for_batch_work()
    load_django()
    main(int(sys.argv[1]))
