"""Shares analysis and rendering among workers.

Each stage costs about a second of imports. So half the workers start with each stage, and one crosses over only
when enough of the other stage's work is waiting, or has waited long enough, to repay that second.
"""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from time import monotonic
from typing import Any, Literal, Protocol

from report_pipeline.errors import PipelineError

Stage = Literal["analyse", "render"]
# Analysis outruns rendering, and its results wait in memory.
MOST_WAITING_RENDERS = 64
PATIENCE_SECONDS = 2


class Caller(Protocol):
    def call(self, function: Callable[..., Any], *arguments: Any) -> Any: ...
    def close(self) -> None: ...


@dataclass(frozen=True)
class Task:
    stage: Stage
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    then: Callable[[Any], None]
    otherwise: Callable[[PipelineError], None]
    added: float = 0


@dataclass
class _Seat:
    worker: Caller
    home: Stage
    served: set[Stage] = field(default_factory=set)
    busy: bool = False


class Pool:
    """Tasks' callbacks run on the thread that calls `drain`, and may add tasks."""

    def __init__(self, workers: Sequence[Caller]) -> None:
        self._seats = [_Seat(worker, "render" if n % 2 else "analyse") for n, worker in enumerate(workers)]
        self._waiting: dict[Stage, deque[Task]] = {"analyse": deque(), "render": deque()}
        self._running: dict[Future[Any], tuple[_Seat, Task | None]] = {}
        self._threads = ThreadPoolExecutor(len(workers))

    def add(self, task: Task, first: bool = False) -> None:
        waiting = self._waiting[task.stage]
        (waiting.appendleft if first else waiting.append)(replace(task, added=monotonic()))

    def warm_renderers(self, most: int, function: Callable[..., Any], *arguments: Any) -> None:
        """Nothing waits for these calls, and an error in one shows again in the real work."""
        for seat in [seat for seat in self._seats if seat.home == "render"][:most]:
            seat.served.add("render")
            self._start(seat, None, function, arguments)

    def drain(self) -> None:
        while any(self._waiting.values()) or any(task for _, task in self._running.values()):
            self._dispatch()
            for future in wait(self._running, timeout=0.25, return_when=FIRST_COMPLETED).done:
                seat, task = self._running.pop(future)
                seat.busy = False
                self._dispatch()  # before the callback, which may wait for the disk
                if task:
                    self._finish(task, future)

    def close(self) -> None:
        for seat in self._seats:
            seat.worker.close()
        self._threads.shutdown()

    def _finish(self, task: Task, future: Future[Any]) -> None:
        try:
            answer = future.result()
        except PipelineError as error:
            task.otherwise(error)
        else:
            task.then(answer)

    def _dispatch(self) -> None:
        for crossing in (False, True):
            for seat in self._seats:
                if not seat.busy and (stage := self._stage_for(seat, crossing)):
                    task = self._waiting[stage].popleft()
                    seat.served.add(stage)
                    self._start(seat, task, task.function, task.arguments)

    def _stage_for(self, seat: _Seat, crossing: bool) -> Stage | None:
        if len(self._waiting["render"]) > MOST_WAITING_RENDERS:
            return "render"
        other: Stage = "render" if seat.home == "analyse" else "analyse"
        stage = other if crossing else seat.home
        return stage if self._waiting[stage] and (stage in seat.served or self._repays_imports(seat, stage)) else None

    def _repays_imports(self, seat: _Seat, stage: Stage) -> bool:
        waiting = self._waiting[stage]
        if monotonic() - min(waiting[0].added, waiting[-1].added) > PATIENCE_SECONDS:
            return True
        if stage == "analyse":
            return seat.home == stage
        if seat.home == stage:
            return len(waiting) > sum(task is None for _, task in self._running.values())  # those still warming up
        return len(waiting) > sum(each.home == stage for each in self._seats)

    def _start(self, seat: _Seat, task: Task | None, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        seat.busy = True
        self._running[self._threads.submit(seat.worker.call, function, *arguments)] = (seat, task)
