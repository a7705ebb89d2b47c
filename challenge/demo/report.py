from challenge.accounts.models import User
from challenge.challenges.models import Challenge
from challenge.reports.jobs import request_report


def add_to_demo(challenge: Challenge, organizer: User) -> None:
    """`challenge` is finished and revealed. The demo waits for any jobs that this queues."""
    request_report(challenge, organizer)
