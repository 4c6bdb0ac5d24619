"""Large files, beside anjana, pandas, Polars and Presidio. It fails if a target is missed."""

import argparse
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import polars as pl

from benchmarks import large_files
from benchmarks.adult import HERE, SENSITIVE, peers_python
from benchmarks.peer import read
from benchmarks.processes import Usage, in_turns, sitr, timed
from benchmarks.scoring import loss_of

MILLION = 1_000_000
CUSTOMERS = 100_000
NOTES = 10_000
COPIES = {
    "pandas copy": "import sys, pandas; pandas.read_csv(sys.argv[1], dtype=str, "
    "keep_default_na=False).to_csv(sys.argv[2], index=False)",
    "Polars copy": "import sys, polars; "
    "polars.read_csv(sys.argv[1], infer_schema=False).write_csv(sys.argv[2])",
}


class Bench:
    def __init__(self, options, work):
        self.options, self.work, self.home = options, work, work / "home"
        self.all_met = True

    def anonymize(self, name, source, columns, *options, **fields):
        plan = large_files.write_plan(self.work / f"{name} plan.json", columns, **fields)
        return sitr("anonymize", source, "--plan", plan, "-o", self.output(name), *options)

    def output(self, name):
        return self.work / f"{name} out.csv"

    def clear(self, name):
        """So that no run pays for deleting, or for flushing, what an earlier one wrote."""
        self.output(name).unlink(missing_ok=True)
        # A home that remembered the file would repeat its labels without searching.
        (self.home / "records.db").unlink(missing_ok=True)
        os.sync()

    def transactions(self, rows):
        path, people = self.work / f"transactions-{rows}.csv", self.work / "customers.parquet"
        if not people.exists():
            large_files.customers(CUSTOMERS).write_parquet(people)
        if not path.exists():
            large_files.write_transactions(path, rows, pl.read_parquet(people))
        return path

    def run(self, commands, repeats=None):
        found = in_turns(commands, self.home, repeats or self.options.repeats, self.clear)
        for name, usage in found.items():
            self.show(name, usage)
        return found

    def show(self, name, usage):
        print(f"  {name}: {usage.seconds:.2f} s, {usage.mib:,.0f} MiB", flush=True)

    def target(self, text, met):
        self.all_met &= bool(met)
        print(f"  {'met' if met else 'MISSED'}: {text}", flush=True)


def adult(bench):
    data, source = bench.options.adult.resolve(), bench.work / "adult.csv"
    small = pl.read_csv(data / "adult.csv", separator=";", infer_schema=False)
    large_files.write_adult(source, small, MILLION)
    paths = {n: str(data / f"adult_hierarchy_{n}.csv") for n in small.columns if n != SENSITIVE}
    columns = {name: {"role": "quasi_identifier", "hierarchy": paths[name]} for name in paths}
    columns[SENSITIVE] = "sensitive_attribute"
    job = {"input": str(source), "hierarchies": paths, "sensitive": SENSITIVE, "k": 5}
    job["output"] = str(bench.output("anjana"))
    peer = [peers_python(bench.options.peers), HERE / "peer.py", "anjana", json.dumps(job)]
    commands = {r: bench.anonymize(r, source, columns, recoding=r) for r in ("global", "local")}
    usage = bench.run(commands) | bench.run({"anjana": peer}, repeats=1)

    original = read(source)
    hierarchies = {name: read(path, sep=";", header=None) for name, path in paths.items()}
    for name, times, most in (("anjana", 0, 1), ("global", 20, 0.1117), ("local", 8, 0.1117 / 2)):
        released, faster = read(bench.output(name)), usage["anjana"].seconds / usage[name].seconds
        loss, k = loss_of(original, released, hierarchies), released.value_counts(list(paths)).min()
        print(f"  {name}: loss {loss:.4f}, k {k}, {len(original) - len(released):,} rows dropped")
        if times:
            text = f"{name} is {faster:.1f} times as fast (target {times}), loss up to {most:.4f}"
            bench.target(text, faster >= times and loss <= most and k >= 5)


def transactions(bench):
    source = bench.transactions(MILLION)
    print(f"  {source.stat().st_size / 1e6:.0f} MB")
    copies = {n: [sys.executable, "-c", c, source, bench.output(n)] for n, c in COPIES.items()}
    usage = bench.run(copies | _both_orders(bench, source))
    pandas, polars, kept, shuffled = (each.seconds for each in usage.values())
    bench.target(f"{kept / pandas:.2f} of the pandas copy (target 0.9)", kept <= 0.9 * pandas)
    print(f"  {kept / polars:.1f} times the Polars copy; shuffling adds {shuffled / kept - 1:.0%}")


def tenfold(bench):
    small = bench.run(_both_orders(bench, bench.transactions(MILLION)))
    large = bench.run(_both_orders(bench, bench.transactions(10 * MILLION), "ten million "), 1)
    for (name, one), ten in zip(small.items(), large.values(), strict=True):
        times = ten.seconds / one.seconds
        text = f"{name}, {times:.1f} times as long (target 11) in {ten.mib:,.0f} MiB (target 2,048)"
        bench.target(text, times <= 11 and ten.mib < 2048)


def scrubbing(bench):
    source = bench.work / "notes.csv"
    notes = large_files.notes(NOTES)
    notes.write_csv(source)
    roles = {"customer_id": "linkage_identifier", "name": "direct_identifier", "note": "free_text"}
    script = HERE.parent / "evals" / "presidio_runner.py"
    (texts := bench.work / "texts.json").write_text(json.dumps(notes["note"].to_list()))
    presidio = ["sh", "-c", '"$0" "$1" < "$2"', bench.options.presidio, script, texts]
    usage = bench.run({"Sitr": bench.anonymize("Sitr", source, roles)})
    usage |= bench.run({"Presidio": presidio}, repeats=1)
    characters = notes["note"].str.len_chars().sum()
    for name, (seconds, _) in usage.items():
        print(f"  {name}: {characters / seconds:,.0f} characters a second, of {characters:,}")
    faster = usage["Presidio"].seconds / usage["Sitr"].seconds
    bench.target(f"{faster:.1f} times as fast as Presidio (target 10)", faster >= 10)


def spark(bench):
    rows, folder, executors = bench.options.spark_rows, bench.work / "parts", set()
    shutil.rmtree(folder, ignore_errors=True)
    large_files.write_parts(bench.transactions(rows), folder, rows // 10)

    def count_executors(processes):
        executors.update(p.pid for p in processes if "--executor-id" in p.cmdline())

    usage: dict[str, Usage] = {}
    on_two = ("--engine", "spark", "--master", "local-cluster[2,1,1024]")
    for engine, options in (("this machine", ()), ("spark", on_two)):
        shutil.rmtree(bench.output(engine), ignore_errors=True)
        bench.clear(engine)
        roles = large_files.TRANSACTION_ROLES
        command = bench.anonymize(engine, folder, roles, *options)
        usage[engine] = timed(command, bench.home, count_executors)
        bench.show(engine, usage[engine])
    found = {engine: large_files.digest_of_rows(bench.output(engine)) for engine in usage}
    print(f"  {rows / usage['spark'].seconds / 2:,.0f} rows a second for each executor core")
    text = f"the same {found['spark'][0]:,} rows in the same order, on {len(executors)} executors"
    bench.target(text, found["this machine"] == found["spark"] and len(executors) == 2)


def _both_orders(bench, source, label=""):
    roles = large_files.TRANSACTION_ROLES
    return {
        label + name: bench.anonymize(label + name, source, roles, keep_order=keep_order)
        for name, keep_order in (("in order", True), ("shuffled", False))
    }


PARTS = {part.__name__: part for part in (adult, transactions, tenfold, scrubbing, spark)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="repeatable")
    parser.add_argument("--adult", type=Path, help="holds adult.csv and adult_hierarchy_*.csv")
    parser.add_argument("--presidio", metavar="PYTHON", help="a Python with presidio-analyzer")
    parser.add_argument(
        "--peers", type=Path, default=HERE.parent / ".venv-peers", help="made if missing"
    )
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--spark-rows", type=int, default=10 * MILLION)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the files")
    options = parser.parse_args()
    parts = options.only or list(PARTS)
    for part, option in (("adult", "adult"), ("scrubbing", "presidio")):
        if part in parts and not getattr(options, option):
            parser.error(f"the part {part} needs --{option}; or choose others with --only")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, (options.keep or Path(scratch)).resolve())
        bench.work.mkdir(parents=True, exist_ok=True)
        for part in parts:
            print(part, flush=True)
            PARTS[part](bench)
    sys.exit(0 if bench.all_met else 1)


if __name__ == "__main__":
    main()
