from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("teams", "0003_fill_past_parts")]
    operations = [
        migrations.RemoveField("seat", "left_with_submissions"),
        migrations.RemoveField("seat", "saw_private_data"),
    ]
