"""Tasks that workers import in place of the real ones."""

import os
import pickle
import signal
import time
from multiprocessing.connection import Connection

from report_pipeline.runs.workers.tasks import analyse


def analyse_or_misbehave(dataset, config):
    group = pickle.loads(dataset).source.group
    if group == "Dies":
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
    if group == "Crashes":
        raise KeyError("patient 4711")
    return analyse(dataset, config)


def announce_and_hang(path):
    path.with_suffix(".tmp").write_text(str(os.getpid()))
    path.with_suffix(".tmp").rename(path)
    time.sleep(600)


def die_while_answering():
    def half_of(connection, message):
        os.write(connection.fileno(), bytes(message)[:2])
        os._exit(9)

    Connection._send = half_of
