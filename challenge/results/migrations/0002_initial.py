import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("results", "0001_initial"),
        ("submissions", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="placing",
            name="submission",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="placings", to="submissions.submission"
            ),
        ),
        migrations.AddField(
            model_name="result",
            name="submission",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="results", to="submissions.submission"
            ),
        ),
        migrations.AddField(
            model_name="placing",
            name="result",
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to="results.result"),
        ),
        migrations.AddConstraint(
            model_name="board",
            constraint=models.UniqueConstraint(
                models.F("round"), models.F("truth"), name="one_board_per_round_and_set"
            ),
        ),
        migrations.AddConstraint(
            model_name="result",
            constraint=models.UniqueConstraint(
                models.F("submission"), models.F("set_digest"), models.F("scorer_version"), name="scored_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="placing",
            constraint=models.UniqueConstraint(models.F("board"), models.F("position"), name="one_entry_per_position"),
        ),
    ]
