from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("results", "0002_initial")]
    operations = [
        migrations.AddField(
            "export",
            "state",
            models.CharField(
                choices=[("pending", "Pending"), ("done", "Done"), ("failed", "Failed")],
                default="pending",
                max_length=20,
            ),
        ),
        migrations.RunSQL(
            "UPDATE results_export SET state = CASE WHEN stored_name <> '' THEN 'done' "
            "WHEN problem <> '' THEN 'failed' ELSE 'pending' END"
        ),
    ]
