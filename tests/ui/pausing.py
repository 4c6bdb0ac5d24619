"""`sitr`, but work rests at its next stage while the file `pause` lies beside SITR_HOME.

A test can then look at a run in progress, and cancel it, without racing it.
"""

import os
from pathlib import Path

from sitr.progress import Watcher
from sitr.ui.cli import main

PAUSE = Path(os.environ["SITR_HOME"]).with_name("pause")
make_watcher = Watcher.__init__


def make_pausing_watcher(watcher, *arguments, **fields):
    make_watcher(watcher, *arguments, **fields)
    report = watcher.on_stage

    def on_stage(stage, done):
        report(stage, done)
        while PAUSE.exists() and not watcher.cancel.wait(0.02):
            pass

    object.__setattr__(watcher, "on_stage", on_stage)


Watcher.__init__ = make_pausing_watcher
main()
