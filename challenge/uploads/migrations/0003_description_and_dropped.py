from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("uploads", "0002_metadata"),
    ]

    operations = [
        migrations.AddField(
            model_name="upload",
            name="description",
            field=models.JSONField(default=dict, help_text="The texts that its submission gets."),
        ),
        migrations.AddField(
            model_name="upload",
            name="dropped",
            field=models.BooleanField(default=False, help_text="It was refused, and its bytes are no longer kept."),
        ),
    ]
