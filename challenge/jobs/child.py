"""The process in which one job runs."""

import errno
import os
import signal
import sys
import tempfile

from challenge.processes import end_with_parent, tune_for_batch_work
from challenge.refusal import means_disk_full
from challenge.startup import load_django
lazy from challenge.jobs.models import Job
lazy from challenge.jobs.tasks import find_task


def main(job_id: str, scratch: str) -> None:
    end_with_parent(signal.SIGKILL)
    # Pages come first when the cores are busy.
    os.nice(10)
    tune_for_batch_work()
    # The parent removes this folder however the job ends.
    tempfile.tempdir = scratch
    load_django()
    job = Job.objects.get(pk=job_id)
    task = find_task(job.kind)
    assert task is not None
    try:
        task.run(job.argument)
    except Exception as error:
        if means_disk_full(error):
            sys.exit(errno.ENOSPC)
        raise


if __name__ == "__main__":
    main(*sys.argv[1:])
