import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("challenges", "0001_initial"),
        ("teams", "0001_initial"),
        ("uploads", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("control", models.CharField(blank=True, max_length=50)),
                ("received_at", models.DateTimeField(help_text="When the last byte came.")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("arriving", "Arriving"),
                            ("queued", "Queued"),
                            ("scoring", "Scoring"),
                            ("scored", "Scored"),
                            ("refused", "Refused"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="arriving",
                        max_length=20,
                    ),
                ),
                ("sha256", models.CharField(blank=True, db_index=True, max_length=64)),
                ("receipt", models.JSONField(null=True)),
                ("problem", models.TextField(blank=True)),
                ("problem_line", models.PositiveBigIntegerField(null=True)),
                ("method", models.TextField(blank=True)),
                ("outside_data", models.TextField(blank=True)),
                ("chosen", models.BooleanField(default=False)),
                ("refunded", models.BooleanField(default=False)),
                ("withdrawn_at", models.DateTimeField(null=True)),
                (
                    "challenge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submissions",
                        to="challenges.challenge",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submissions",
                        to="challenges.round",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submissions",
                        to="teams.team",
                    ),
                ),
                (
                    "upload",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="submission", to="uploads.upload"
                    ),
                ),
            ],
            options={
                "ordering": ["-received_at", "-id"],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("round"),
                        models.F("team"),
                        condition=models.Q(("chosen", True)),
                        name="one_choice_per_round",
                    ),
                    models.UniqueConstraint(
                        models.F("challenge"),
                        models.F("control"),
                        condition=models.Q(("control", ""), _negated=True),
                        name="each_control_once",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("control", ""), ("round__isnull", False), ("team__isnull", False)),
                            models.Q(
                                models.Q(("control", ""), _negated=True),
                                ("round__isnull", True),
                                ("team__isnull", True),
                            ),
                            _connector="OR",
                        ),
                        name="from_a_team_or_a_control",
                    ),
                ],
            },
        ),
    ]
