from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("challenges", "0003_sets_announced")]
    operations = [
        migrations.RenameField("build", "message", "problem"),
        migrations.AlterField("build", "problem", models.TextField(blank=True)),
        migrations.AddField("build", "step", models.TextField(blank=True)),
        migrations.RunSQL("UPDATE challenges_build SET step = problem, problem = '' WHERE state <> 'failed'"),
    ]
