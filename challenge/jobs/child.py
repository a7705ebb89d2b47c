"""The process in which one job runs."""

import gc
import resource
import signal
import sys
import tempfile

from challenge.processes import end_with_parent
from challenge.startup import load_django

OUT_OF_MEMORY = 3


def main(job_id: str, scratch: str) -> None:
    end_with_parent(signal.SIGKILL)
    gc.set_threshold(200_000)
    # The parent removes this folder however the job ends.
    tempfile.tempdir = scratch
    load_django()
    from django.conf import settings
    from django.utils.module_loading import import_string

    from challenge.jobs.models import Job

    job = Job.objects.get(pk=job_id)
    task = import_string(job.kind)
    # Other systems do not count mapped memory against this limit, or refuse to lower it.
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (settings.JOB_MEMORY_BYTES, settings.JOB_MEMORY_BYTES))
    try:
        task.run(job.argument)
    except MemoryError:
        sys.exit(OUT_OF_MEMORY)


if __name__ == "__main__":
    main(*sys.argv[1:])
