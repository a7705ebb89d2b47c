"""The process in which one job runs."""

import gc
import signal
import sys
import tempfile

from challenge.processes import end_with_parent
from challenge.startup import load_django


def main(job_id: str, scratch: str) -> None:
    end_with_parent(signal.SIGKILL)
    gc.set_threshold(200_000)
    # The parent removes this folder however the job ends.
    tempfile.tempdir = scratch
    load_django()
    from django.utils.module_loading import import_string

    from challenge.jobs.models import Job

    job = Job.objects.get(pk=job_id)
    import_string(job.kind).run(job.argument)


if __name__ == "__main__":
    main(*sys.argv[1:])
