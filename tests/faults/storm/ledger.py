"""What users were told of their messages, and what follows from it."""

import time
from collections import Counter

from runner import Ending, Runner, require


def some(numbers: object) -> list:
    return sorted(numbers)[:10]


class Ledger:
    """The messages of one producer. Each body is a number, which padding may follow."""

    def __init__(self) -> None:
        # For each number, the time of day just before it was put.
        self.offered: list[float] = []
        self.confirmed: set[int] = set()
        self._got: list[Ending] = []

    def offer(self, count: int, padding: int = 0) -> tuple[range, str]:
        """New numbers, and their lines."""
        numbers = range(len(self.offered), len(self.offered) + count)
        self.offered += [time.time()] * count
        return numbers, "".join(f"{number}{' ' * padding}\n" for number in numbers)

    def put(self, runner: Runner, arguments: str, most: int = 4, padding: int = 0) -> range:
        numbers, text = self.offer(runner.random.randint(1, most), padding)
        ending = runner.run(f"qmput {arguments} --print-ids", text)
        require(ending.status != 0 or len(ending.lines) == len(numbers), "a put succeeded, and left messages out")
        self.confirmed.update(numbers[: len(ending.lines)])
        return numbers

    def get(self, runner: Runner, arguments: str, piped: bool = False) -> None:
        self._got.append(runner.run(f"qmget {arguments}", statuses=(0, 1), piped=piped))

    def got(self) -> set[int]:
        """What the gets have printed. Only a get that was killed may have left a message to be got again."""
        self.require_no_repeats([int(line) for get in self._got if not get.was_killed for line in get.lines])
        for get in self._got:
            require(len(set(get.lines)) == len(get.lines), "a get printed a message twice")
        return {int(line) for get in self._got for line in get.lines}

    @staticmethod
    def require_no_repeats(numbers: list[int]) -> None:
        repeats = [number for number, count in Counter(numbers).items() if count > 1]
        require(not repeats, f"messages came twice: {some(repeats)}")

    def require_each_once(self, numbers: list[int], in_order: bool = False) -> None:
        self.require_no_repeats(numbers)
        require(self.confirmed, "no put was confirmed")
        require(self.confirmed <= set(numbers), f"messages are lost: {some(self.confirmed - set(numbers))}")
        require(max(numbers) < len(self.offered), f"nobody put message {max(numbers)}")
        if in_order:
            overtaken = [later for earlier, later in zip(numbers, numbers[1:]) if later < earlier]
            require(not overtaken, f"messages were overtaken: {some(overtaken)}")
