import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("knox", "0009_extend_authtoken_field"),
    ]

    operations = [
        migrations.CreateModel(
            name="NamedToken",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                (
                    "token",
                    models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, to=settings.KNOX_TOKEN_MODEL),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
    ]
