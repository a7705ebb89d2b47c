from datetime import timedelta

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core import signing
from django.db import transaction
from django.urls import reverse
from knox.models import AuthToken

from challenge.accounts.models import NamedToken, User
from challenge.audit.log import record
from challenge.refusal import Refused

SETUP_LINK_LIFE = timedelta(days=1)


def setup_link() -> str | None:
    """A link that creates the administrator. It works only while there is none."""
    if User.objects.filter(is_administrator=True).exists():
        return None
    return settings.SITE_URL + reverse("setup", args=[signing.dumps("", salt="setup")])


def setup_key_works(key: str) -> bool:
    try:
        signing.loads(key, salt="setup", max_age=SETUP_LINK_LIFE)
    except signing.BadSignature:
        return False
    return setup_link() is not None


def create_verified_user(email: str, password: str, **rights: bool) -> User:
    email = email.lower()
    drop_unverified_account(email)
    if User.objects.filter(email=email).exists() or EmailAddress.objects.filter(email=email, verified=True).exists():
        raise Refused("An account has this address already. Use another one.")
    user = User(email=email, **rights)
    user.set_password(password)
    user.save()
    EmailAddress.objects.create(user=user, email=email, verified=True, primary=True)
    return user


def drop_unverified_account(email: str) -> None:
    """Anyone can begin a sign-up under any address, and that must not keep its owner from using it."""
    User.objects.filter(email=email).exclude(emailaddress__verified=True).delete()


@transaction.atomic
def allow_organizing(administrator: User, email: str, allowed: bool) -> None:
    address = EmailAddress.objects.filter(email=email.lower(), verified=True).first()
    if not address:
        raise Refused("Nobody has verified this address yet. Ask them to sign up first.")
    User.objects.filter(pk=address.user_id).update(may_organize=allowed)
    record(None, administrator, "allowed organizing" if allowed else "stopped allowing organizing", address.email)


@transaction.atomic
def create_token(user: User, name: str) -> tuple[NamedToken, str]:
    """The secret is returned once; only its hash is kept."""
    token, secret = AuthToken.objects.create(user, expiry=None)
    return NamedToken.objects.create(token=token, name=name), secret
