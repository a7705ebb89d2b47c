"""The process in which one job runs."""

import os
import signal
import sys
import tempfile

lazy from django.conf import settings
lazy from django.utils.module_loading import import_string

from challenge.home import remove_leftovers
from challenge.processes import end_with_parent, tune_for_batch_work
from challenge.startup import load_django
lazy from challenge.jobs.models import Job


def main(job_id: str, scratch: str) -> None:
    end_with_parent(signal.SIGKILL)
    # Pages come first when the cores are busy.
    os.nice(10)
    tune_for_batch_work()
    # The parent removes this folder however the job ends.
    tempfile.tempdir = scratch
    load_django()
    remove_leftovers(settings.HOME)
    job = Job.objects.get(pk=job_id)
    import_string(job.kind).run(job.argument)


if __name__ == "__main__":
    main(*sys.argv[1:])
