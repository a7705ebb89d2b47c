import numpy as np
from django.core.files.uploadedfile import SimpleUploadedFile


def test_a_gene_with_blank_rows_comes_back_on_the_next_plates(world, monkeypatch):
    monkeypatch.setattr("challenge.studies.store.store_figures", lambda findings: {})
    release = world.built.release
    term = release.terms.names[np.bincount(release.labels.terms).argmax()]
    study = f"studies/{world.post('organizer', 'studies/', 201, name='gold', term=term)['id']}/"

    def candidates():
        world.run_jobs()
        rows = world.get("curator", f"{study}analyses/methods/tables/candidates/", page_size=1000)["results"]
        return [row["gene"] for row in rows]

    blank, counted, *_ = candidates()
    rows = "".join(f"WT,{20 + at},100\n{counted},{21 + at},100\n{blank},,\n" for at in range(6))
    counts = SimpleUploadedFile("counts.csv", f"gene,petite,total\n{rows}".encode())
    world.post("curator", f"{study}assays/", 201, assay="petite", file=counts)
    world.run_jobs()
    world.post("organizer", f"{study}plan/", plates=1, controls=1)
    again = candidates()
    assert (again[0], counted in again) == (blank, False)
