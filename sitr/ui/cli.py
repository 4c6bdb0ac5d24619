"""The `sitr` command. Each subcommand imports what it needs, so that none waits for the others."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from sitr.errors import InputError, ThresholdError, explained_failure
from sitr.models.offline import keep_libraries_local
from sitr.ui.terminal import tell, use_utf8

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Table = Annotated[Path, typer.Argument(metavar="FILE", help="A CSV file.")]
PlanFile = Annotated[Path, typer.Option("--plan", help="A plan, as `sitr classify` prints it.")]
Model = Annotated[
    str | None,
    typer.Option(
        envvar="SITR_MODEL",
        help="A Hugging Face name, a folder, or none. Default: SmolLM2-1.7B-Instruct.",
    ),
]
Host = Annotated[str, typer.Option(help="A loopback address.")]
Port = Annotated[
    int | None, typer.Option(min=0, max=65535, help="Default: 7860, or a free one if it is taken.")
]


class Engine(StrEnum):
    LOCAL = "local"
    SPARK = "spark"


@app.callback(invoke_without_command=True)
def default(
    context: typer.Context, host: Host = "127.0.0.1", port: Port = None, model: Model = None
) -> None:
    """Anonymize a table on this machine. With no command, serve the page."""
    if context.invoked_subcommand is None:
        serve(host, port, model)
    else:
        given = {"host": host, "port": port, "model": model}
        context.default_map = {context.invoked_subcommand: given}


@app.command()
def serve(host: Host = "127.0.0.1", port: Port = None, model: Model = None) -> None:
    """Serve the page, and print its address with the access token."""
    from sitr.ui.server import serve

    serve(host, port, model)


@app.command()
def chat(
    file: Table,
    model: Model = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line for each turn.")] = False,
) -> None:
    """Talk to the agent, one message a line."""
    from sitr.ui.chat import chat

    raise typer.Exit(chat(file, model, as_json))


@app.command()
def classify(
    file: Table,
    model: Annotated[
        str | None, typer.Option(help="Has no effect: headers and values alone decide the roles.")
    ] = None,
) -> None:
    """Print the proposed plan as JSON."""
    from sitr.anonymization.plan_file import json_text
    from sitr.classification.propose import propose
    from sitr.regulations.cite import cited
    from sitr.tables.read import read_table

    sys.stdout.write(json_text(cited(propose(read_table(file)).plan).to_dict()))


@app.command()
def anonymize(
    file: Table,
    plan_file: PlanFile,
    output: Annotated[Path, typer.Option("-o", "--output", help="The CSV file to write.")],
    key_file: Annotated[
        Path | None, typer.Option(help="Made if missing. Default: the key under SITR_HOME.")
    ] = None,
    report: Annotated[Path | None, typer.Option(help="Write the report here, as JSON.")] = None,
    save_plan: Annotated[
        Path | None, typer.Option(help="Write the plan as run; after global recoding, pinned.")
    ] = None,
    engine: Annotated[Engine, typer.Option(help="Only local is available.")] = Engine.LOCAL,
) -> None:
    """Carry out a plan, verify the result and write it."""
    from sitr.anonymization.plan_file import load_plan
    from sitr.classification.resolve import resolve
    from sitr.regulations.cite import cited
    from sitr.release import Destination, Source, release
    from sitr.report.record import STILL_PERSONAL
    from sitr.report.summary import measure_lines
    from sitr.store.keys import default_key_file, load_key

    if engine is not Engine.LOCAL:
        raise InputError("Sitr has no Spark engine. Leave --engine out, or give local.")
    plan, remarks = load_plan(plan_file)
    destination = Destination(output, report, save_plan)
    hierarchies = [Path(c.hierarchy) for c in plan.columns.values() if c.hierarchy]
    destination.check(file, plan_file, key_file, default_key_file(), *hierarchies)
    source = Source.read(file)
    resolved = cited(resolve(plan, source.table))
    made = release(source, resolved, load_key(key_file), destination)
    tell(f"Wrote {output}, read it back and measured it:")
    tell(measure_lines(made.before, made.after, made.draft.cost).en)
    for warning in remarks + [caution.for_plan_file() for caution in made.cautions]:
        tell(f"Warning: {warning}")
    tell(STILL_PERSONAL.en)


@app.command()
def check(
    released: Annotated[Path, typer.Argument(help="A released CSV file.")], plan_file: PlanFile
) -> None:
    """Measure a released file against a plan, and print the measures as JSON."""
    from sitr.anonymization import verify
    from sitr.anonymization.plan_file import json_text, load_plan
    from sitr.classification.resolve import resolve_for_released
    from sitr.tables.read import read_table

    plan, _ = load_plan(plan_file)
    table = verify.with_plan_names(read_table(released, keep_blank_rows=True), plan)
    plan = resolve_for_released(plan, table)
    measures = verify.check(table, plan)
    sys.stdout.write(json_text(measures.to_dict()))
    if measures.people is None:
        tell(
            f"The file lacks its subject column, {plan.subject}, so Sitr counted rows, not people. "
            "If a person has several rows, k is lower than this."
        )
    if not measures.passed:
        raise ThresholdError(
            f"{' '.join(measures.failures)} Do not release it: anonymize the original."
        )


def main() -> None:
    use_utf8()
    keep_libraries_local()
    try:
        app(prog_name="sitr")
    except Exception as error:
        failure = explained_failure(error)
        tell(f"Error: {failure}")
        sys.exit(failure.exit_status)
