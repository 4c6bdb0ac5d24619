"""Information loss and time on the Adult census extract, beside anjana, confirmed by pycanon."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.peer import read
from benchmarks.processes import in_turns, sitr
from benchmarks.scoring import score

HERE = Path(__file__).parent
SENSITIVE = "salary-class"
# Thresholds, and the most loss allowed to global and to local recoding.
CASES = (
    ({"k": 5}, 0.2749, 0.0525),
    ({"k": 10}, 0.3445, 0.0770),
    ({"k": 5, "l": 2}, 0.3646, 0.1250),
    ({"k": 5, "t": 0.2}, 0.5573, 0.2100),
)
MOST_TIME_OF_ANJANA = {"global": 0.5, "local": 2.0}


def peers_python(folder):
    python = folder / "bin" / "python"
    if not (folder / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "-qr", HERE / "peers.txt"], check=True)
        (folder / "installed").touch()
    return python


def sitr_command(job, thresholds, recoding, output):
    columns = {name: {"role": "sensitive_attribute"} for name in ("index", SENSITIVE)} | {
        name: {"role": "quasi_identifier", "hierarchy": path}
        for name, path in job["hierarchies"].items()
    }
    plan = {"columns": columns, "subject": None, "thresholds": thresholds, "recoding": recoding}
    plan["protect"] = [SENSITIVE] if len(thresholds) > 1 else []
    plan_file = output.with_suffix(".json")
    plan_file.write_text(json.dumps(plan))
    return sitr("anonymize", job["input"], "--plan", plan_file, "-o", output)


def confirmed(found, wanted):
    return (
        found["k"] >= wanted["k"]
        and found["l"] >= wanted.get("l", 1)
        and found["t"] <= wanted.get("t", 1) + 1e-9
    )


def run(data, work, python, repeats):
    original = read(data / "adult.csv", sep=";").reset_index().astype(str)
    original.to_csv(work / "adult.csv", index=False)
    paths = {
        n: str(data / f"adult_hierarchy_{n}.csv") for n in original if n not in ("index", SENSITIVE)
    }
    hierarchies = {name: read(path, sep=";", header=None) for name, path in paths.items()}
    peer, all_met = [python, HERE / "peer.py"], True
    print("| Case | Tool | Loss | Suppressed | Seconds | Of anjana's | pycanon k, l, t | Targets |")
    print("|---|---|--:|--:|--:|--:|---|---|")
    for thresholds, most_global, most_local in CASES:
        case = ",".join(f"{name}={value}" for name, value in thresholds.items())
        job = {"input": str(work / "adult.csv"), "hierarchies": paths, "sensitive": SENSITIVE}
        outputs = {tool: work / f"{tool}-{case}.csv" for tool in ("anjana", "global", "local")}
        jobs = {t: json.dumps(job | thresholds | {"output": str(o)}) for t, o in outputs.items()}
        commands = {"anjana": [*peer, "anjana", jobs["anjana"]]} | {
            tool: sitr_command(job, thresholds, tool, outputs[tool]) for tool in ("global", "local")
        }
        times = {
            t: usage.seconds for t, usage in in_turns(commands, work / "home", repeats).items()
        }
        for tool, most_loss in (("anjana", None), ("global", most_global), ("local", most_local)):
            result, ratio = (
                score(original, read(outputs[tool]), hierarchies),
                times[tool] / times["anjana"],
            )
            found = json.loads(subprocess.check_output([*peer, "pycanon", jobs[tool]]))
            verdict = ""
            if most_loss:
                sound = confirmed(found, thresholds) and not result.untruthful_cells
                met = sound and result.suppressed <= 0.05 and result.loss <= most_loss
                met = met and ratio < MOST_TIME_OF_ANJANA[tool]
                all_met, verdict = all_met and met, "met" if met else "MISSED"
            print(
                f"| {case} | {tool} | {result.loss:.4f} | {result.suppressed:.2%} "
                f"| {times[tool]:.1f} | {ratio:.2f} "
                f"| {found['k']}, {found['l']}, {found['t']:.3f} | {verdict} |",
                flush=True,
            )
    return all_met


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds adult.csv and adult_hierarchy_*.csv")
    parser.add_argument(
        "--peers", type=Path, default=HERE.parent / ".venv-peers", help="made if missing"
    )
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the outputs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = (arguments.keep or Path(scratch)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        met = run(arguments.data.resolve(), work, peers_python(arguments.peers), arguments.repeats)
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
