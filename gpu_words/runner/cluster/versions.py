"""Finds a difference in Dask or Python among a cluster's processes.

Many such clusters work, so a difference is only named once something has failed.
"""

from typing import Any

from gpu_words.support.errors import InputError
from gpu_words.support.extras import import_extra


class Versions:
    def __init__(self) -> None:
        versions = import_extra("distributed.versions", "cluster", "--cluster")
        self.ours = _summary(versions.get_versions())
        self._others: dict[str, str] = {}  # By node. They stay, as a mismatch may end a worker.

    def add(self, node: str, report: Any) -> None:
        """`report` is what Dask's `versions` call gave, which may be an error."""
        if isinstance(report, dict) and "packages" in report and _summary(report) != self.ours:
            self._others[node] = _summary(report)

    def remark(self, node: str) -> str:
        """For a note that the node has gone."""
        theirs = self._others.get(node)
        return f" (it had {theirs}, and this command has {self.ours})" if theirs else ""

    def blame(self, failure: str) -> InputError | None:
        for node, theirs in self._others.items():
            return InputError(
                f"{failure}. The likely cause is that {node} has {theirs}, and this command has "
                f"{self.ours}. Install the same versions on every machine."
            )
        return None


def _summary(report: dict[str, Any]) -> str:
    packages = report["packages"]
    python = ".".join(packages["python"].split(".")[:2])
    return f"Dask {packages['distributed']} on Python {python}"
