from django.contrib.auth.models import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone
from knox.models import AuthToken

# The width of the columns that hold one. Django's form field would allow 320.
LONGEST_ADDRESS = 254


class User(AbstractBaseUser):
    USERNAME_FIELD = EMAIL_FIELD = "email"

    email = models.EmailField(unique=True)
    is_active = models.BooleanField(default=True)
    is_administrator = models.BooleanField(default=False)
    may_organize = models.BooleanField(default=False)
    joined_at = models.DateTimeField(default=timezone.now)

    objects = BaseUserManager["User"]()


class NamedToken(models.Model):
    """Knox keeps a token's hash; this gives it a name and an id that can be shown."""

    token = models.OneToOneField(AuthToken, models.CASCADE)
    name = models.CharField(max_length=100)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name
