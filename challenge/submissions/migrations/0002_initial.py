import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("submissions", "0001_initial"),
        ("teams", "0001_initial"),
        ("uploads", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="submission",
            name="team",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="submissions", to="teams.team"
            ),
        ),
        migrations.AddField(
            model_name="submission",
            name="upload",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="submission", to="uploads.upload"
            ),
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.UniqueConstraint(
                models.F("round"), models.F("team"), condition=models.Q(("chosen", True)), name="one_choice_per_round"
            ),
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.UniqueConstraint(
                models.F("challenge"),
                models.F("control"),
                condition=models.Q(("control", ""), _negated=True),
                name="each_control_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("control", ""), ("round__isnull", False), ("team__isnull", False)),
                    models.Q(models.Q(("control", ""), _negated=True), ("round__isnull", True), ("team__isnull", True)),
                    _connector="OR",
                ),
                name="from_a_team_or_a_control",
            ),
        ),
    ]
