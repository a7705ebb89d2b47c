from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("submissions", "0002_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="submission",
            name="declared_before",
            field=models.TextField(blank=True, help_text="Its outside data at that deadline."),
        ),
        migrations.AddField(
            model_name="submission",
            name="redeclared_at",
            field=models.DateTimeField(help_text="When its outside data last changed after the deadline.", null=True),
        ),
    ]
