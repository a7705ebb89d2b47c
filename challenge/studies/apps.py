from django.apps import AppConfig


class StudiesConfig(AppConfig):
    name = "challenge.studies"

    def ready(self) -> None:
        from challenge.results.signals import boards_refreshed
        from challenge.studies.upkeep import follow_boards

        boards_refreshed.connect(follow_boards)
