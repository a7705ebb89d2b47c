from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("uploads", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="upload",
            name="metadata",
            field=models.TextField(blank=True, help_text="The header Upload-Metadata, which tus must echo."),
        ),
    ]
