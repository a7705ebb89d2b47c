import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("challenges", "0002_deletion"),
        ("teams", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="PastPart",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("email", models.EmailField(max_length=254)),
                ("saw_private_data", models.BooleanField(default=False, help_text="As an organizer or curator.")),
                (
                    "left_submissions",
                    models.BooleanField(default=False, help_text="On a team; a new one would be a new quota."),
                ),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="seat",
            name="only_competitors_have_a_team",
        ),
        migrations.AddField(
            model_name="invitation",
            name="sender",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("role__in", ["captain", "member"]), ("team__isnull", False)),
                    models.Q(("role__in", ["organizer", "curator", "guest"]), ("team__isnull", True)),
                    _connector="OR",
                ),
                name="only_competitors_have_a_team",
            ),
        ),
        migrations.AddField(
            model_name="pastpart",
            name="challenge",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="past_parts", to="challenges.challenge"
            ),
        ),
        migrations.AddField(
            model_name="pastpart",
            name="team",
            field=models.ForeignKey(
                help_text="One that they left.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="teams.team",
            ),
        ),
        migrations.AddField(
            model_name="pastpart",
            name="user",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="past_parts",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
    ]
