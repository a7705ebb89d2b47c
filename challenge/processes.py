"""Child processes that never outlive their parent."""

import os
import signal
import subprocess
import sys
import threading
from typing import Any


def start_child(module: str, *arguments: object, **options: Any) -> "subprocess.Popen[bytes]":
    # -P keeps the working directory, which may hold anything, off the import path.
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, **options)


def end_with_parent(how: signal.Signals) -> None:
    """For a child to call. Its standard input closes when the parent dies, even by SIGKILL."""

    def watch() -> None:
        os.read(0, 1)
        os.kill(os.getpid(), how)

    threading.Thread(target=watch, daemon=True).start()
