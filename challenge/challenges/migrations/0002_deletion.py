from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("challenges", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="build",
            name="questioned",
            field=models.BooleanField(default=False, help_text="It failed only because its snapshot looks older."),
        ),
        migrations.AddField(
            model_name="build",
            name="removes",
            field=models.CharField(blank=True, help_text="The name of a prospective set.", max_length=50),
        ),
        migrations.AddField(
            model_name="challenge",
            name="deleted_at",
            field=models.DateTimeField(help_text="An empty row stays, since the audit log refers to it.", null=True),
        ),
        migrations.AddField(
            model_name="challenge",
            name="dismissed_standards",
            field=models.JSONField(default=list, help_text="Those of the build whose studies were deleted."),
        ),
        migrations.AddField(
            model_name="truthset",
            name="announced",
            field=models.BooleanField(default=False, help_text="Teams were told that its results are out."),
        ),
    ]
