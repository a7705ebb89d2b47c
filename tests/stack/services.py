"""Start and stop real services on this machine's loopback, with their files in a temporary folder."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

TOOLS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "funcarena-services"


def program(name):
    folders = [
        *map(str, Path("/usr/lib/postgresql").glob("*/bin")),
        str(TOOLS / "bin"),
        str(TOOLS / "lib/docker/cli-plugins"),
        # Late, since it may hold Debian's wrappers for a PostgreSQL that is not installed.
        os.environ["PATH"],
        "/usr/sbin",
    ]
    found = shutil.which(name, path=os.pathsep.join(folders))
    assert found, f"{name} is not installed; .ci/install-services installs it"
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, what, seconds=120, pause=0.1):
    end = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < end, f"gave up waiting for {what}"
        time.sleep(pause)
    return found


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def has_ended(process):
    try:
        # A process shows as a zombie once its first thread ends, but its last thread closes the sockets.
        return not process.is_running() or (process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1)
    except psutil.NoSuchProcess:
        return True


class Process:
    def __init__(self, command, log, ready=lambda: True, **options):
        self.command, self.log, self.ready, self.options = list(map(str, command)), log, ready, options
        self.start()

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self.options
            )
        try:
            wait_for(lambda: self.process.poll() is not None or self.ready(), self.command)
            assert self.process.poll() is None, self.log.read_text()[-3000:]
        except BaseException:
            self.kill()
            raise

    def kill(self):
        """As a power cut would: the process and all that it started, without warning."""
        if self.process.poll() is not None:
            return
        parent = psutil.Process(self.process.pid)
        family = [parent, *parent.children(recursive=True)]
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(signal.SIGKILL)
        self.process.wait()
        # A dying child still listens on its port. It would pass for the next server, and then reset the connection.
        wait_for(lambda: all(map(has_ended, family)), "the killed processes to end", pause=0.01)


class Service:
    def __enter__(self):
        self.scratch, self.port = TemporaryDirectory(prefix="funcarena-service-"), free_port()
        self.folder = Path(self.scratch.name)
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        self.scratch.cleanup()

    def stop(self):
        self.server.kill()


class Postgres(Service):
    def run(self, name, *arguments):
        # PostgreSQL refuses to run as root.
        prefix = ["runuser", "-u", "nobody", "--"] if os.geteuid() == 0 else []
        done = subprocess.run([*prefix, program(name), *map(str, arguments)], cwd="/", capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def start(self):
        data = self.folder / "data"
        if not data.exists():
            if os.geteuid() == 0:
                shutil.chown(self.folder, "nobody")
            self.run("initdb", "-D", data, "-U", "funcarena", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        options = f"-p {self.port} -k {self.folder} -h 127.0.0.1"
        self.run("pg_ctl", "-D", data, "-o", options, "-l", self.folder / "log", "-w", "start")

    def stop(self):
        self.run("pg_ctl", "-D", self.folder / "data", "-m", "immediate", "-w", "stop")

    def new_database(self):
        name = f"site{time.monotonic_ns()}"
        self.run("createdb", "-h", "127.0.0.1", "-p", self.port, "-U", "funcarena", name)
        return f"postgres://funcarena@127.0.0.1:{self.port}/{name}"


class Redis(Service):
    def start(self):
        command = [
            program("redis-server"),
            "--port",
            self.port,
            "--bind",
            "127.0.0.1",
            "--save",
            "",
            "--dir",
            self.folder,
        ]
        self.server = Process(command, self.folder / "log", lambda: listening(self.port))
        self.url = f"redis://127.0.0.1:{self.port}/0"


class ObjectStore(Service):
    """SeaweedFS, a real S3 server."""

    def start(self):
        import boto3
        from botocore.exceptions import BotoCoreError, ClientError

        ports = {
            f"{part}.port{grpc}": free_port() for part in ("master", "volume", "filer", "s3") for grpc in ("", ".grpc")
        }
        options = ports | {"s3.port": self.port, "dir": self.folder, "ip": "127.0.0.1", "ip.bind": "127.0.0.1"}
        options |= {
            "master.volumeSizeLimitMB": 64,
            "volume.max": 100,
            "master.telemetry": "false",
            "s3.port.iceberg": 0,
        }
        keys = {"AWS_ACCESS_KEY_ID": "tests", "AWS_SECRET_ACCESS_KEY": "only for tests"}
        address = f"http://127.0.0.1:{self.port}"
        self.settings = keys | {
            "AWS_ENDPOINT_URL": address,
            "AWS_DEFAULT_REGION": "us-east-1",
        }
        self.client = boto3.client(
            "s3", "us-east-1", endpoint_url=address, **{name.lower(): key for name, key in keys.items()}
        )

        def ready():
            with suppress(BotoCoreError, ClientError):
                return listening(self.port) and self.new_bucket()

        command = [program("weed"), "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
        self.server = Process(command, self.folder / "log", ready, env=os.environ | keys, cwd=self.folder)

    def new_bucket(self):
        """The settings for an empty bucket."""
        self.client.create_bucket(Bucket=(name := f"site{time.monotonic_ns()}"))
        return self.settings | {"FUNCARENA_S3_BUCKET": name}
