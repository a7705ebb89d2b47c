from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("studies", "0002_measure_robustness_again")]
    operations = [
        migrations.SeparateDatabaseAndState(
            database_operations=[migrations.AlterModelTable("Robustness", "robustness_robustness")],
            state_operations=[migrations.DeleteModel("Robustness")],
        )
    ]
