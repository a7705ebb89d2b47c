from django.urls import URLPattern
from rest_framework.views import APIView

from challenge.web.actions import Action

ACTIONS: list[type[Action]] = []
CHALLENGE_PAGES: list[URLPattern] = []
CHALLENGE_API: dict[str, type[APIView]] = {}
