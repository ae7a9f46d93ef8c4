"""The `ctxinfo` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ctxinfo_lib import __version__, cli_own_words
from ctxinfo_lib.cli_own_words import whole_number
from ctxinfo_lib.errors import UserError, unknown_name


def _notebooks(wanted: Sequence[str]) -> list[str]:
    from ctxinfo_lib.workflow.layout import notebook_names

    names = notebook_names()
    aliases = {alias: name for name in names for alias in (name, name[:2], name[:2].lstrip("0"), name[3:])}
    for text in wanted:
        if Path(text).stem not in aliases:
            raise unknown_name("notebook", text, names)
    return sorted({aliases[Path(text).stem] for text in wanted}) or names


def _run(arguments: argparse.Namespace) -> None:
    from ctxinfo_lib.parameters import check_names, names_of, resolve
    from ctxinfo_lib.workflow import book, layout, notebooks

    known = {name: names_of(name) for name in _notebooks(arguments.notebooks)}
    flags = {name: getattr(arguments, name) for name in ("profile", "out", "fresh", "recompute", "keep_rows")}
    given = dict(arguments.parameter) | {name: value for name, value in flags.items() if value is not None}
    check_names(given, (parameter for names in known.values() for parameter in names))
    shares = {name: {key: given[key] for key in given if key in known[name]} for name in known}
    # Every notebook's parameters are checked before the first one starts.
    first, *_ = [resolve(name, share) for name, share in shares.items()]
    folder = layout.run_folder(first.out, first.profile)
    notebooks.make_room(folder, known)
    # The demo's chapters mostly start up and draw, on one core. Recomputing would replace shared caches.
    if first.profile == "demo" and len(known) > 1 and not (first.recompute or "scheduler" in given):
        book.furnish(folder)
        notebooks.execute_all(shares, folder, at_once=first.worker_count)
    else:
        notebooks.execute_all(shares, folder)
    print("Building the book", flush=True)
    print(f"The book is at {book.build(folder)}")


def _publish(arguments: argparse.Namespace) -> None:
    from ctxinfo_lib.report import headline
    from ctxinfo_lib.workflow import book, layout
    from ctxinfo_lib.workflow.publish import Allowed, publish

    allowed = Allowed(arguments.allow_own_text, arguments.allow_smaller, arguments.restamp)
    print("\n".join(publish(Path(arguments.folder), allowed)))
    headline.draw(book.chapters(layout.sources()), layout.sources() / layout.RESULTS / "headline.png")


def _train(arguments: argparse.Namespace) -> None:
    from ctxinfo_lib.scorers.training import train_file

    options = {name: getattr(arguments, name) for name in ("model", "encoder", "epochs", "seed", "device")}
    for line in train_file(arguments.table, arguments.out, arguments.folds, **options):
        print(line, flush=True)


def _evaluate(arguments: argparse.Namespace) -> None:
    from ctxinfo_lib.outputs import check_output, output
    from ctxinfo_lib.own_words.spreadsheet import write_csv
    from ctxinfo_lib.report.benchmark import as_page, as_text
    from ctxinfo_lib.scorers.benchmark import evaluate

    out, suffixes = arguments.out and arguments.out.expanduser(), (".csv", ".html")
    inputs = [Path(name).expanduser() for name in arguments.scorers]
    if out:
        check_output(out, inputs, suffixes)
    results = evaluate(*arguments.scorers, device=arguments.device)
    print(as_text(results))
    if out:
        notes: list[str] = []
        with output(out, inputs, suffixes, notes) as scratch:
            if out.suffix.lower() == ".csv":
                write_csv(scratch, results.columns, results.itertuples(index=False))
            else:
                scratch.write_text(as_page(results), encoding="utf-8")
        print("", *notes, f"Wrote {out}.", sep="\n")


def _verify(arguments: argparse.Namespace) -> None:
    from ctxinfo_lib.parameters import Values, check_names
    from ctxinfo_lib.workflow.verify import verify

    given = dict(arguments.parameter)
    check_names(given, Values.model_fields)
    for line in verify(arguments.tables, arguments.rows, dict(arguments.where), arguments.seed, given):
        print(line, flush=True)


def _filter(text: str) -> tuple[str, list[str]]:
    column, _, values = text.partition("=")
    if not column or not values:
        raise argparse.ArgumentTypeError(f"{text!r} is not COLUMN=VALUE[,VALUE...]")
    return column, values.split(",")


def _add_train(commands: Any) -> None:
    train = commands.add_parser("train", help="train a scorer on rated contexts", allow_abbrev=False)
    train.add_argument("table", metavar="TABLE", help="a table of word, context and rating, or a set's name")
    train.add_argument("-o", "--out", type=Path, required=True, metavar="FILE", help="the scorer to save")
    train.add_argument("--model", default="bert_att", choices=["bert_att", "bert_scaled", "best", "fast"])
    train.add_argument(
        "--encoder", metavar="NAME", help="a Hugging Face name or a folder; default: the model's"
    )
    train.add_argument("--folds", type=whole_number, default=5, metavar="N", help="by word (5); 0 skips them")
    train.add_argument("--epochs", type=whole_number, metavar="N", help="default: the model's")
    train.add_argument("--seed", type=whole_number, default=0, metavar="N", help="(0)")
    train.add_argument("--device", default="cpu", help="cpu (the default), auto, cuda, cuda:N or mps")
    train.set_defaults(command=_train)


def _add_evaluate(commands: Any) -> None:
    evaluate = commands.add_parser("evaluate", help="test scorers beside ours", allow_abbrev=False)
    evaluate.add_argument("scorers", nargs="*", metavar="SCORER", help="a saved scorer, or FILE.py:NAME")
    evaluate.add_argument("-o", "--out", type=Path, metavar="FILE", help="also write a .csv or an .html file")
    evaluate.add_argument("--device", default="cpu", help="cpu (the default), auto, cuda, cuda:N or mps")
    evaluate.set_defaults(command=_evaluate)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "ctxinfo", description="Find sentences that teach a word, and run the book's notebooks."
    )
    parser.add_argument("--version", action="version", version=f"ctxinfo {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    cli_own_words.add_commands(commands)
    _add_train(commands)
    _add_evaluate(commands)

    run = commands.add_parser("run", help="run notebooks and build a book from them", allow_abbrev=False)
    run.add_argument("notebooks", nargs="*", metavar="NOTEBOOK", help="a name or a number; default: all")
    run.add_argument("--profile", metavar="NAME", help="demo, quick (the default), full, paper or a file")
    run.add_argument("--out", metavar="DIR", help="the run folder; default: runs/NAME")
    run.add_argument("--fresh", action="store_true", default=None, help="ignore the published rows")
    run.add_argument(
        "--recompute", action="store_true", default=None, help="ignore all stored rows and derived caches"
    )
    run.add_argument("--keep-rows", action="store_true", default=None, help="reuse rows that other code made")
    run.set_defaults(command=_run)

    publish = commands.add_parser(
        "publish", help="copy a run's notebooks and rows into the checkout", allow_abbrev=False
    )
    publish.add_argument("folder", metavar="DIR", help="the run folder")
    publish.add_argument("--allow-own-text", action="store_true", help="though it may quote your own files")
    publish.add_argument("--allow-smaller", action="store_true", help="though it has less than is published")
    publish.add_argument("--restamp", action="store_true", help="vouch for kept rows, as `make restamp` does")
    publish.set_defaults(command=_publish)

    verify = commands.add_parser(
        "verify", help="recompute a few published rows and compare", allow_abbrev=False
    )
    verify.add_argument("tables", nargs="*", metavar="TABLE", help="such as prediction; default: all")
    verify.add_argument(
        "--rows",
        type=whole_number,
        default=2,
        metavar="N",
        help="conditions to recompute in each table (2); 0 checks only checksums",
    )
    verify.add_argument(
        "--where",
        type=_filter,
        action="append",
        default=[],
        metavar="COLUMN=A,B",
        help="sample only such rows",
    )
    verify.add_argument("--seed", type=whole_number, default=0, metavar="N", help="draws the sample (0)")
    verify.set_defaults(command=_verify)

    for command in (run, verify):
        command.add_argument(
            "-p",
            dest="parameter",
            nargs=2,
            action="append",
            default=[],
            metavar=("NAME", "VALUE"),
            help="set a parameter in the notebooks that have it",
        )
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack the letters of a user's word
    try:
        arguments.command(arguments)
    except BrokenPipeError:  # the reader has had enough, as `head` has
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush would fail
        return 1
    except (UserError, OSError) as error:
        print(f"ctxinfo: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("ctxinfo: stopped.", file=sys.stderr)
        if arguments.command is _run:
            advice = "run again with --fresh in place of --recompute" if arguments.recompute else "run again"
            print(f"Finished rows are saved. To resume, {advice}.", file=sys.stderr)
        return 130
    return 0
