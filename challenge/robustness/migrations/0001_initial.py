from django.db import migrations, models

FIELDS = [
    ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
    ("later_sets", models.JSONField(help_text="The challenge's prospective sets when this was measured.")),
    ("summary", models.JSONField()),
    ("tables", models.JSONField(help_text="Stored names by name.")),
    ("board", models.OneToOneField(on_delete=models.CASCADE, related_name="robustness", to="results.board")),
]


class Migration(migrations.Migration):
    initial = True
    # That one has made the table.
    dependencies = [("studies", "0003_hand_robustness_over"), ("results", "0002_initial")]
    operations = [migrations.SeparateDatabaseAndState(state_operations=[migrations.CreateModel("Robustness", FIELDS)])]
