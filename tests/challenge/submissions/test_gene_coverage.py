import io

import numpy as np

from challenge.submissions.models import Submission
from funcarena.cli.display import show_receipt


def test_a_file_of_training_genes_gets_a_warning_and_an_old_receipt_still_shows(world, capsys):
    scores, content = np.load(io.BytesIO(world.predictions())), io.BytesIO()
    scores[np.delete(np.arange(len(scores)), world.built.release.training_genes)] = 0.5
    np.save(content, scores)
    number = world.submit(content=content.getvalue()).pk
    world.run_jobs()

    def shown_with(receipt):
        Submission.objects.filter(pk=number).update(receipt=receipt)
        show_receipt("entry.npy", world.get("captain", f"submissions/{number}/")["receipt"])
        return world.page("captain", "submission", number), capsys.readouterr().out

    receipt = Submission.objects.get(pk=number).receipt
    for shown in shown_with(receipt):
        assert "0 of 120 held-out genes" in shown
        assert "480 of 480 training genes" in shown
        assert "scores none of the held-out genes" in shown
    for scored in (59, 60):
        for shown in shown_with(receipt | {"held_out_genes": {"scored": scored, "total": 120, "share": scored / 120}}):
            assert ("under half of the held-out genes" in shown) == (scored == 59)
    for shown in shown_with({key: part for key, part in receipt.items() if not key.endswith("_genes")}):
        assert "NumPy array" in shown
        assert "held-out genes" not in shown
