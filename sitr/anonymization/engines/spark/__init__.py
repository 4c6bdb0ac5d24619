"""The Spark engine. Only this module can be imported without PySpark."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from sitr.errors import InputError
from sitr.files import scratch_folder

if TYPE_CHECKING:
    from pyspark import SparkContext

_NEEDS_JAVA = "Spark needs Java 17 or newer, on the PATH or under JAVA_HOME."
_OR_LOCAL = "Or leave --engine out: the local engine takes a file of any size."
_LOOPBACK = "127.0.0.1"
_DRIVER_MEMORY = "2g"


@contextmanager
def started(master: str | None, beside: Path) -> Iterator["SparkContext"]:
    """Without a master, a Spark of its own that keeps its files `beside` the output."""
    _require_spark_and_java()
    from py4j.protocol import Py4JError
    from pyspark import SparkConf, SparkContext
    from pyspark.errors import PySparkException

    master = master or "local[*]"
    settings = {
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "OFF" if "SITR_DEBUG" not in os.environ else "WARN",
    }
    with ExitStack() as stack:
        if master.startswith("local"):
            settings |= _on_this_machine(master, stack.enter_context(scratch_folder(beside)))
        try:
            conf = SparkConf().setAll(list(settings.items()))
            context = stack.enter_context(SparkContext(master, "sitr", conf=conf))
        except (Py4JError, PySparkException) as error:
            raise InputError(
                f"Spark did not start with the master {master}. Check that address. {_NEEDS_JAVA}"
            ) from error
        yield context


def _require_spark_and_java() -> None:
    if find_spec("pyspark") is None:
        raise InputError(f"PySpark is not installed: pip install 'sitr[spark]'. {_OR_LOCAL}")
    home = os.environ.get("JAVA_HOME")
    if shutil.which("java", path=Path(home, "bin") if home else None) is None:
        raise InputError(
            f"Java was not found. {_NEEDS_JAVA} Install it, as with "
            f"`apt install default-jre-headless`. {_OR_LOCAL}"
        )


def _on_this_machine(master: str, folder: Path) -> dict[str, str]:
    # Spark reads these from the environment alone.
    os.environ.update(
        PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP=_LOOPBACK, SPARK_LOCAL_DIRS=str(folder)
    )
    return {
        "spark.driver.host": _LOOPBACK,
        "spark.driver.memory": _DRIVER_MEMORY,
        "spark.ui.enabled": "false",
        # Spark can make itself a secret only when its executor is in the driver's process.
        "spark.authenticate": str(not master.startswith("local-cluster")).lower(),
        # Shuffled rows are untreated, and a killed run leaves them on the disk.
        "spark.io.encryption.enabled": "true",
        # There is a Python process for each core.
        "spark.executorEnv.POLARS_MAX_THREADS": "1",
        "spark.executorEnv.OMP_NUM_THREADS": "1",
    }
