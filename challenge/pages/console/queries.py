"""What the console shows, for its pages and its API routes alike. The viewer is an organizer."""

from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404

from challenge.challenges.models import Build
from challenge.disclosure import Viewer
from challenge.jobs.models import Job
from challenge.submissions.models import Submission


def reviewed_build(viewer: Viewer, build_id: int) -> Build:
    build = get_object_or_404(viewer.challenge.builds, pk=build_id)
    if build.review:
        viewer.record_access("read a build's review", build)
    return build


def flagged_submissions(viewer: Viewer) -> QuerySet[Submission]:
    """Each has `identical`: whether another team sent the very same file."""
    others = viewer.challenge.submissions.exclude(sha256="").exclude(team=None).exclude(team=OuterRef("team"))
    submissions = viewer.submissions().exclude(team=None)
    return submissions.annotate(identical=Exists(others.filter(sha256=OuterRef("sha256"))))


def jobs_of(viewer: Viewer) -> QuerySet[Job]:
    return Job.objects.filter(scope=viewer.challenge.job_scope)
