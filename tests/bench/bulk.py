"""qmkit's bulk jobs in which no two messages are alike: dead letters with reasons of their own, and dumps."""

import json
import os
import shutil
from functools import cached_property

from harness import expect, run
from qmkit import Qmkit, depth


class Bulk(Qmkit):
    name = "qmkit with unlike messages"

    @cached_property
    def unlike_dead_letters(self) -> str:
        headers = ({"reason": 100_000 + index, "dest_queue": f"GONE.{index}", "dest_qmgr": "A"}
                   for index in range(self.inputs.count))
        return self.inputs.write("unlike", (json.dumps({"dead_letter": header, "body": "x"}) for header in headers))

    def many_reasons(self) -> dict[str, float]:
        """The bytes of memory for a summary, and the seconds for a retry in which every queue is missing."""
        self.fresh("A")
        self.fill("qmput DLQ A --json", self.unlike_dead_letters)
        groups = run(f"time -f %M -o {self.folder}/peak qmdlq summary -m A --json").splitlines()
        expect("what the summary counts", self.inputs.count, sum(json.loads(group)["count"] for group in groups))
        with open(f"{self.folder}/peak") as kib:
            memory = int(kib.read()) * 1024
        seconds = self.watch.once("sh -c 'qmdlq retry -m A --all 2>&1; [ $? = 3 ]'")
        expect("the refusals noted", self.inputs.count, run("qmdlq list -m A --reason 2085 --count"))
        return {"memory": memory, "retry": seconds}

    def load(self) -> dict[str, float]:
        return {"time": self.load_dump(), "at 400 MB a second": os.path.getsize(self.dump) / 400e6}

    def file_for_each(self) -> dict[str, float]:
        count = self.inputs.count // 200
        folder = f"{self.folder}/files"
        times = {}
        for name, command in {"dmpmqmsg": f"dmpmqmsg -m A -I Q -q -f {folder}/%n",
                              "qmget": f"qmget Q A --all --dir {folder}"}.items():
            self.fresh("A")
            self.fill("qmput Q A", self.inputs.copies(count))
            os.mkdir(folder)
            times[name] = self.watch.once(command)
            expect(f"the files of {name}, and what it leaves", (count, 0), (len(os.listdir(folder)), depth("Q", "A")))
            shutil.rmtree(folder)
        return times
