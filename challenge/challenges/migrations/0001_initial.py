import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import challenge.challenges.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Build",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[("pending", "Pending"), ("done", "Done"), ("failed", "Failed")],
                        default="pending",
                        max_length=20,
                    ),
                ),
                ("sources", models.JSONField(default=dict, help_text="Stored names by file name.")),
                ("snapshot", models.JSONField(help_text="The keys of one [[prospective]] table.", null=True)),
                ("message", models.TextField(blank=True, help_text="The current step, or why the build failed.")),
                ("archive", models.CharField(blank=True, max_length=200)),
                ("release", models.CharField(blank=True, max_length=200)),
                ("facts", models.JSONField(default=dict, help_text="What the release itself tells.")),
                ("review", models.JSONField(default=dict, help_text="For organizers only: it holds real names.")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Challenge",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(unique=True)),
                ("title", models.CharField(max_length=200)),
                ("summary", models.TextField(blank=True)),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                (
                    "visibility",
                    models.CharField(
                        choices=[("draft", "Draft"), ("public", "Public"), ("invitation", "By invitation")],
                        default="draft",
                        max_length=20,
                    ),
                ),
                ("simulated", models.BooleanField(default=False)),
                ("salt", models.CharField(default=challenge.challenges.models.new_salt, max_length=32)),
                ("revealed_at", models.DateTimeField(null=True)),
                (
                    "build",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="challenges.build"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.AddField(
            model_name="build",
            name="challenge",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="builds", to="challenges.challenge"
            ),
        ),
        migrations.CreateModel(
            name="Announcement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.CharField(max_length=100)),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "challenge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="announcements",
                        to="challenges.challenge",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Page",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.CharField(max_length=100)),
                ("text", models.TextField()),
                (
                    "challenge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="pages", to="challenges.challenge"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                ("opens_at", models.DateTimeField()),
                ("deadline", models.DateTimeField()),
                ("daily_quota", models.PositiveSmallIntegerField(default=3)),
                ("total_quota", models.PositiveSmallIntegerField(default=20)),
                ("live_board", models.BooleanField(default=False)),
                ("results_shown_at", models.DateTimeField(null=True)),
                (
                    "challenge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="rounds", to="challenges.challenge"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Rules",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveSmallIntegerField()),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "challenge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="rules", to="challenges.challenge"
                    ),
                ),
            ],
            options={
                "get_latest_by": "version",
            },
        ),
        migrations.CreateModel(
            name="TruthSet",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=50)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("held-out", "Held Out"),
                            ("live", "Live"),
                            ("prospective", "Prospective"),
                            ("training", "Training"),
                        ],
                        max_length=20,
                    ),
                ),
                ("blind", models.BooleanField(default=False)),
                ("digest", models.CharField(help_text="Keys results. Unsalted, so never shown.", max_length=64)),
                ("truth_hash", models.CharField(blank=True, max_length=64)),
                ("revealed_at", models.DateTimeField(null=True)),
                (
                    "challenge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="sets", to="challenges.challenge"
                    ),
                ),
            ],
            options={
                "ordering": ["kind", "id"],
            },
        ),
        migrations.AddConstraint(
            model_name="challenge",
            constraint=models.CheckConstraint(
                condition=models.Q(("visibility", "draft"), ("build__isnull", False), _connector="OR"),
                name="published_challenge_is_built",
            ),
        ),
        migrations.AddConstraint(
            model_name="build",
            constraint=models.UniqueConstraint(
                models.F("challenge"), condition=models.Q(("state", "pending")), name="one_build_at_a_time"
            ),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(models.F("challenge"), models.F("number"), name="round_numbers_differ"),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.CheckConstraint(
                condition=models.Q(("opens_at__lt", models.F("deadline"))), name="round_opens_first"
            ),
        ),
        migrations.AddConstraint(
            model_name="rules",
            constraint=models.UniqueConstraint(models.F("challenge"), models.F("version"), name="rule_versions_differ"),
        ),
        migrations.AddConstraint(
            model_name="truthset",
            constraint=models.UniqueConstraint(models.F("challenge"), models.F("name"), name="set_names_differ"),
        ),
    ]
