"""gpuwords info"""

import sys
from dataclasses import asdict
from typing import Annotated

import typer

from gpu_words.cli import options
from gpu_words.cli.options import BackendName, Format
from gpu_words.cli.output import print_record
from gpu_words.cli.process import FAILED, note

Check = Annotated[bool, typer.Option("--check", help="Run every kernel against a plain reference.")]


def info(
    check: Check = False,
    form: options.FormatOption = Format.table,
    backend: options.BackendOption = BackendName.auto,
    threads: options.Threads = None,
) -> None:
    """Show versions, threads, the GPU and the backend."""
    from gpu_words.diagnostics.info import system_info

    system = system_info(backend.value, threads)
    record = asdict(system)
    for_people = {
        "gpuwords": system.version,
        "python": system.python,
        **{name: record[name] or "not installed" for name in ("numpy", "numba", "cupy")},
        "threads": str(system.threads),
        "gpu": system.gpu or f"none. {system.gpu_problem}",
        "backend": system.backend,
        "kernel cache": system.kernel_cache,
    }
    checks = {}
    if check:
        from gpu_words.diagnostics.selfcheck import check_backend

        checks = record["checks"] = check_backend(system.backend, threads)
        for_people |= {title: "ok" if ok else "WRONG" for title, ok in checks.items()}
    print_record(record, form, for_people)
    if not all(checks.values()):
        note(f"error: the {system.backend} backend gives wrong results here. Do not use it.")
        sys.exit(FAILED)
