from django.urls import URLPattern, path
from rest_framework.views import APIView

from challenge.pages.studies import actions, api, views
from challenge.web.actions import Action, actions_in

STUDY = "studies/<int:study>/"
ANALYSIS = f"{STUDY}analyses/<str:analysis>/"
ACTIONS: list[type[Action]] = actions_in(actions)
CHALLENGE_PAGES: list[URLPattern] = [
    path("studies/", views.studies, name="studies"),
    path(STUDY, views.study, name="study"),
    path(ANALYSIS, views.analysis, name="study-analysis"),
]
CHALLENGE_API: dict[str, type[APIView]] = {
    "studies/": api.Studies,
    f"{STUDY}tiers/": api.StudyTiers,
    f"{STUDY}standard/": api.StudyStandard,
    f"{STUDY}analyses/": api.StudyAnalyses,
    f"{ANALYSIS}tables/<path:finding>/": api.StudyTable,
    f"{ANALYSIS}figures/<str:drawing>": api.StudyFigure,
}
