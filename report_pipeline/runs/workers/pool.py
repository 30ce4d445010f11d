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


class Worker(Protocol):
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
class WorkerSlot:
    worker: Worker
    home: Stage
    served: set[Stage] = field(default_factory=set)
    busy: bool = False


class Pool:
    """Tasks' callbacks run on the thread that calls `drain`, and may add tasks."""

    def __init__(self, workers: Sequence[Worker]) -> None:
        self._slots = [WorkerSlot(worker, "render" if n % 2 else "analyse") for n, worker in enumerate(workers)]
        self._waiting: dict[Stage, deque[Task]] = {"analyse": deque(), "render": deque()}
        self._running: dict[Future[Any], tuple[WorkerSlot, Task | None]] = {}
        self._threads = ThreadPoolExecutor(len(workers))

    def add(self, task: Task, first: bool = False) -> None:
        waiting = self._waiting[task.stage]
        (waiting.appendleft if first else waiting.append)(replace(task, added=monotonic()))

    def warm_renderers(self, most: int, function: Callable[..., Any], *arguments: Any) -> None:
        """Nothing waits for these calls, and an error in one shows again in the real work."""
        for slot in [slot for slot in self._slots if slot.home == "render"][:most]:
            slot.served.add("render")
            self._start(slot, None, function, arguments)

    def drain(self, meanwhile: Callable[[], None] | None = None) -> None:
        """Do every task. `meanwhile` is called once only rendering is left, when a core has come free."""
        while any(self._waiting.values()) or any(task for _, task in self._running.values()):
            self._dispatch()
            under_way = {task.stage for _, task in self._running.values() if task}
            if meanwhile and under_way == {"render"} and not self._waiting["analyse"]:
                meanwhile()
                meanwhile = None
            for future in wait(self._running, timeout=0.25, return_when=FIRST_COMPLETED).done:
                slot, task = self._running.pop(future)
                slot.busy = False
                self._dispatch()  # before the callback, which may wait for the disk
                if task and isinstance(error := future.exception(), PipelineError):
                    task.otherwise(error)
                elif task:
                    task.then(future.result())

    def call(self, stage: Stage, function: Callable[..., Any], *arguments: Any) -> Any:
        """Do one task and wait for its answer."""
        answer: Future[Any] = Future()
        self.add(Task(stage, function, arguments, answer.set_result, answer.set_exception))
        self.drain()
        return answer.result()

    def close(self) -> None:
        # Together, as each waits for the system to take back a process's memory.
        with ThreadPoolExecutor(len(self._slots)) as closers:
            closings = [closers.submit(worker.close) for worker in {slot.worker for slot in self._slots}]
        for closing in closings:
            closing.result()
        self._threads.shutdown()

    def _dispatch(self) -> None:
        for crossing in (False, True):
            for slot in self._slots:
                if not slot.busy and (stage := self._stage_for(slot, crossing)):
                    task = self._waiting[stage].popleft()
                    slot.served.add(stage)
                    self._start(slot, task, task.function, task.arguments)

    def _stage_for(self, slot: WorkerSlot, crossing: bool) -> Stage | None:
        if len(self._waiting["render"]) > MOST_WAITING_RENDERS:
            return "render"
        other: Stage = "render" if slot.home == "analyse" else "analyse"
        stage = other if crossing else slot.home
        if self._waiting[stage] and (stage in slot.served or self._repays_imports(slot, stage)):
            return stage
        return None

    def _repays_imports(self, slot: WorkerSlot, stage: Stage) -> bool:
        waiting = self._waiting[stage]
        if monotonic() - min(waiting[0].added, waiting[-1].added) > PATIENCE_SECONDS:
            return True
        if stage == "analyse":
            return slot.home == stage
        if slot.home == stage:
            warming_up = sum(task is None for _, task in self._running.values())
            return len(waiting) > warming_up
        return len(waiting) > sum(each.home == stage for each in self._slots)

    def _start(
        self, slot: WorkerSlot, task: Task | None, function: Callable[..., Any], arguments: tuple[Any, ...]
    ) -> None:
        slot.busy = True
        self._running[self._threads.submit(slot.worker.call, function, *arguments)] = (slot, task)
