from django.apps import AppConfig
from django.db.models.signals import post_delete


class StorageConfig(AppConfig):
    name = "challenge.storage"

    def ready(self) -> None:
        from challenge.storage.discarding import discard_files_of, holders

        for model in holders():
            post_delete.connect(discard_files_of, model)
