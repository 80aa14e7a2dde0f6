"""The commands of an earlier release of qmkit, from the folder that --earlier names."""

import os
from unittest import mock

from qmkit import Qmkit


class Earlier(Qmkit):
    name = "the earlier qmkit"
    commands = ""

    def perform(self, job: str) -> float | dict[str, float]:
        with mock.patch.dict(os.environ, PATH=f"{self.commands}:{os.environ['PATH']}"):
            return super().perform(job)
