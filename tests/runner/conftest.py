import json
import subprocess
import sys

import pytest

from tests.conftest import python_environment, require
from tests.runner.toy import Toy, until

# With no host, Dask listens everywhere, and opens a socket to the internet to learn its address.
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def toy(tmp_path):
    return Toy(tmp_path)


@pytest.fixture
def start(toy):
    """Starts the toy job as a command, which does not outlive the test."""
    processes = []

    def start(prelude="", **options):
        processes.append(toy.start(prelude, **options))
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()


class Cluster:
    """`dask scheduler`, which cannot import gpuwords, and any number of `dask worker`."""

    def __init__(self, folder):
        require("distributed")
        self._folder, self.processes = folder, []
        file = folder / "scheduler.json"
        options = ["--port", "0", "--scheduler-file", file]
        self.scheduler = self._start("scheduler", "sys.modules['gpu_words'] = None", *options)
        self._file = file

    @property
    def address(self):
        until(lambda: self._file.exists() and self._file.read_text().endswith("\n}"))
        return json.loads(self._file.read_text())["address"]

    def add_worker(self, prelude="pass", threads=1):
        return self._start("worker", prelude, self.address, "--no-nanny", "--nthreads", threads)

    def _start(self, role, prelude, *arguments):
        code = f"import sys; {prelude}; from distributed.cli.dask_{role} import main; main()"
        process = subprocess.Popen(
            [sys.executable, "-c", code, *map(str, arguments), *LOOPBACK],
            cwd=self._folder,
            env=python_environment() | {"DASK_TEMPORARY_DIRECTORY": str(self._folder)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.processes.append(process)
        return process

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture
def cluster(tmp_path_factory):
    """With no worker yet."""
    with Cluster(tmp_path_factory.mktemp("dask")) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    """With one worker of two threads, for tests that harm neither."""
    with Cluster(tmp_path_factory.mktemp("dask")) as cluster:
        cluster.add_worker(threads=2)
        yield cluster
