from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("reports", "0003_documents_are_work")]
    operations = [
        migrations.AddConstraint(
            "report",
            models.UniqueConstraint(
                models.F("challenge"), condition=models.Q(state="pending"), name="one_report_at_a_time"
            ),
        )
    ]
