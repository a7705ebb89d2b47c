from django.db import migrations, models

STATE = models.CharField(
    choices=[("pending", "Pending"), ("done", "Done"), ("failed", "Failed")], default="pending", max_length=20
)


class Migration(migrations.Migration):
    dependencies = [("reports", "0002_evidence_goes_with_its_report")]
    operations = [
        migrations.RemoveConstraint("report", "one_report_at_a_time"),
        migrations.AddField("report", "state", STATE.clone()),
        migrations.AddField("evidence", "state", STATE.clone()),
        migrations.RunSQL(
            "UPDATE reports_report SET state = CASE WHEN archive <> '' THEN 'done' "
            "WHEN problem <> '' THEN 'failed' ELSE 'pending' END"
        ),
        migrations.RunSQL(
            "UPDATE reports_evidence SET state = CASE WHEN archive <> '' THEN 'done' "
            "WHEN problem <> '' THEN 'failed' ELSE 'pending' END"
        ),
    ]
