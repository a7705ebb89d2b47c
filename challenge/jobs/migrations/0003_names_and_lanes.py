from typing import Any

from django.db import migrations, models

# By import path: the stable name, and the lane.
KINDS = {
    "challenge.accounts.mail.deliver": ("send-mail", "mail"),
    "challenge.challenges.builds.run_build": ("build", "analyses"),
    "challenge.reports.making.write_evidence": ("draw-evidence", "analyses"),
    "challenge.reports.making.write_report": ("make-report", "analyses"),
    "challenge.results.boards.refresh_boards": ("refresh-boards", "results"),
    "challenge.results.export.write_export": ("export", "analyses"),
    "challenge.studies.analyses.run_analysis": ("analyse-study", "analyses"),
    "challenge.studies.robustness.measure_robustness": ("measure-robustness", "analyses"),
    "challenge.studies.services.prepare_study": ("prepare-study", "analyses"),
    "challenge.submissions.controls.enter_controls": ("enter-controls", "results"),
    "challenge.submissions.scoring.score": ("score", "scoring"),
}


def name_the_kinds(apps: Any, schema_editor: Any) -> None:
    for path, (kind, lane) in KINDS.items():
        apps.get_model("jobs", "Job").objects.filter(kind=path).update(kind=kind, lane=lane)


class Migration(migrations.Migration):
    # That one queues jobs under an import path.
    dependencies = [("jobs", "0002_pulse"), ("studies", "0002_measure_robustness_again")]
    operations = [
        migrations.AddField(
            "job",
            "lane",
            models.CharField(
                choices=[("scoring", "Scoring"), ("mail", "Mail"), ("results", "Results"), ("analyses", "Analyses")],
                default="analyses",
                max_length=20,
            ),
            preserve_default=False,
        ),
        migrations.AddField(
            "job",
            "owner",
            models.CharField(blank=True, help_text="Whose turn it takes within its scope.", max_length=100),
        ),
        migrations.AlterField("job", "kind", models.CharField(help_text="The name of its task.", max_length=200)),
        migrations.AddIndex("job", models.Index(fields=["lane", "started_at"], name="jobs_by_lane_and_start")),
        migrations.RunPython(name_the_kinds),
    ]
