"""Child processes that never outlive their parent."""

import atexit
import gc
import os
import signal
import subprocess
import sys
import threading
from typing import Any


def tune_for_batch_work() -> None:
    """Call it before NumPy is imported."""
    # A build holds millions of small objects, and collecting at the default rate rescans them all.
    gc.set_threshold(200_000)
    # Nor need it rescan them on the way out.
    atexit.register(gc.freeze)
    # Idle BLAS threads would otherwise spin on the cores that our own threads need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    # Once glibc has freed one large block, it reuses smaller ones and stops asking the kernel for each.
    bytes(30 << 20)


def start_child(module: str, *arguments: object, **options: Any) -> subprocess.Popen[bytes]:
    # -P keeps the working directory, which may hold anything, off the import path.
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, **options)


def end_with_parent(how: signal.Signals) -> None:
    """For a child to call. Its standard input closes when the parent dies, even by SIGKILL."""

    def watch() -> None:
        os.read(0, 1)
        os.kill(os.getpid(), how)

    threading.Thread(target=watch, daemon=True).start()
