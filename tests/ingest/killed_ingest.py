"""As a script: for each line "COLLECTION N" of input, ingests a folder and is killed before its Nth write commits."""

import itertools
import os
import signal
import sys

import pytest
import sqlalchemy as sa

from finrag.index import filing_index
from finrag.ingest import ingest, parse_task
from finrag.settings import load_settings


def work_in_this_process(patch):
    """A worker takes a second to start."""
    for module in (parse_task, filing_index):
        patch.setattr(module, "parallel_map", lambda function, items, **_: (function(item) for item in items))


def die_before_write(number):
    writes = itertools.count(1)

    @sa.event.listens_for(sa.Engine, "commit")
    def _(connection):
        if connection.scalar(sa.text("SELECT pg_current_xact_id_if_assigned()")) and next(writes) == number:
            os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    work_in_this_process(pytest.MonkeyPatch())
    for collection, number in map(str.split, sys.stdin):
        if not os.fork():
            die_before_write(int(number))
            list(ingest(sys.argv[1], load_settings(collection=collection)))
            os._exit(0)
        print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
