"""Whether a team may submit, and how many more times."""

from datetime import datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.utils import timezone

from challenge.challenges.models import Round
from challenge.refusal import Refused
from challenge.submissions.models import Submission
from challenge.teams.models import Team
from challenge.times import with_zone

FREE = (Submission.State.REFUSED, Submission.State.FAILED)
# Files that cost no quota need a limit of their own.
REFUSALS_AN_HOUR = 10


class Quota(NamedTuple):
    round: Round
    left_today: int
    left_in_total: int
    renews_at: datetime


def quota_of(team: Team, round_: Round, moment: datetime) -> Quota:
    """A day runs from midnight to midnight in the challenge's time zone."""
    zone = ZoneInfo(round_.challenge.time_zone)
    today = moment.astimezone(zone).date()
    start, end = (datetime.combine(day, time(), zone) for day in (today, today + timedelta(days=1)))
    times = team.submissions.filter(round=round_, refunded=False).exclude(state__in=FREE).values_list("received_at")
    in_total = max(round_.total_quota - len(times), 0)
    used_today = sum(start <= received_at < end for (received_at,) in times)
    return Quota(round_, min(max(round_.daily_quota - used_today, 0), in_total), in_total, end)


def current_quota(team: Team) -> Quota | None:
    now = timezone.now()
    round_ = team.challenge.rounds.filter(opens_at__lte=now, deadline__gte=now).first()
    return quota_of(team, round_, now) if round_ else None


def round_to_submit_to(team: Team, moment: datetime) -> Round:
    """The round that a file arriving at `moment` enters. Raises Refused with the reason if there is none."""
    challenge = team.challenge
    if team.disqualified_for:
        raise Refused(f"Your team is disqualified: {team.disqualified_for}", 403)
    if team.accepted_rules != challenge.rules.latest().version:
        raise Refused("The rules have changed. Accept the current version before you submit.", 403)
    round_ = challenge.rounds.filter(deadline__gte=moment).first()
    if not round_ or not round_.is_open_at(moment):
        raise Refused(_why_closed(team, round_, moment), 403)

    quota = quota_of(team, round_, moment)
    if not quota.left_in_total:
        raise Refused(f"Your team has used all {round_.total_quota} submissions of this round.", 429)
    if not quota.left_today:
        renewal = with_zone(quota.renews_at, challenge.time_zone)
        raise Refused(
            f"Your team has used today's {round_.daily_quota} submissions. The quota renews on {renewal}.", 429
        )
    refusals = team.submissions.filter(state__in=FREE, received_at__gt=moment - timedelta(hours=1))
    if refusals.count() >= REFUSALS_AN_HOUR:
        raise Refused(
            f"{REFUSALS_AN_HOUR} files failed or were refused within an hour. Use `funcarena check`, and wait.",
            429,
        )
    return round_


def _why_closed(team: Team, upcoming: Round | None, moment: datetime) -> str:
    zone, reasons = team.challenge.time_zone, ["No round is open."]
    if past := team.challenge.rounds.filter(deadline__lt=moment).last():
        reasons.append(f"{past} closed on {with_zone(past.deadline, zone)}; a file counts from its last byte.")
    if upcoming:
        reasons.append(f"{upcoming} opens on {with_zone(upcoming.opens_at, zone)}.")
    return " ".join(reasons)
