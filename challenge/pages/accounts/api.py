from typing import Any

from django.core.exceptions import PermissionDenied
from rest_framework import serializers

from challenge.accounts.models import NamedToken, User
from challenge.web.actions import signed_in
from challenge.web.api import Record, Serializer, Table


class PersonSerializer(Serializer):
    email = serializers.EmailField()
    is_administrator = serializers.BooleanField()
    may_organize = serializers.BooleanField()


class TokenSerializer(Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    created_at = serializers.DateTimeField(source="token.created")


class Account(Record):
    """Who you are."""

    serializer_class = PersonSerializer

    def record(self) -> Any:
        return self.request.user


class Tokens(Table):
    """Your API tokens."""

    serializer_class = TokenSerializer

    def rows(self) -> Any:
        return NamedToken.objects.filter(token__user=signed_in(self.request)).select_related("token")


class Organizers(Table):
    """Who may create challenges. For the administrator."""

    serializer_class = PersonSerializer

    def rows(self) -> Any:
        if not signed_in(self.request).is_administrator:
            raise PermissionDenied("Only the administrator can do that.")
        return User.objects.filter(may_organize=True).order_by("email")
