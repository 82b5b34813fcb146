"""The `cid-model` command."""

import argparse
import os
import sys
from pathlib import Path

from cid_model import commands
from cid_model.bundle import BundleError
from cid_model.formats import Refused

INPUT = "articles in any supported format, or a list of PMIDs to fetch; - for standard input"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="cid-model", description="Chemical-induced disease relations.")
    add = parser.add_subparsers(required=True, metavar="COMMAND").add_parser

    predict = add("predict", help="tag articles where needed, and score their chemical-disease pairs")
    predict.set_defaults(run=commands.predict)
    predict.add_argument(
        "-o", "--output", type=Path, help="PubTator file to write (default: standard output)"
    )
    predict.add_argument("--ctd", type=Path, metavar="FILE", help="CTD's chemical-disease file")
    predict.add_argument(
        "--model", type=Path, metavar="DIR", help="a relation bundle (default: the shipped one)"
    )
    predict.add_argument(
        "--tagger", type=Path, metavar="DIR", help="a tagger bundle (default: the shipped one)"
    )
    predict.add_argument("--all", action="store_true", dest="everything", help="write every candidate")

    convert = add("convert", help="write articles in another format to standard output")
    convert.set_defaults(run=commands.convert)
    convert.add_argument("--to", choices=commands.WRITERS, required=True)

    for command in (predict, convert):
        source = command.add_mutually_exclusive_group(required=True)
        source.add_argument("file", nargs="?", metavar="FILE", help=INPUT)
        source.add_argument("--query", help="fetch the articles of a PubMed search instead")

    evaluate = add("evaluate", help="count predicted relations against gold ones")
    evaluate.set_defaults(run=commands.evaluate)
    evaluate.add_argument("gold", type=Path, metavar="GOLD")
    evaluate.add_argument("predictions", type=Path, metavar="PREDICTIONS")
    evaluate.add_argument(
        "--todays-ids", action="store_true", help="map replaced MeSH IDs on both sides first"
    )

    train = add("train", help="train a model from a config")
    train.set_defaults(run=commands.train)
    train.add_argument("config", nargs="?", default="default", help="a TOML file, or a shipped config's name")
    train.add_argument("-o", "--output", type=Path, help="the bundle to write (default: runs/CONFIG)")
    train.add_argument("--set", action="append", default=[], dest="changes", metavar="KEY=VALUE")
    train.add_argument("--decisions", action="append", default=[], metavar="FILE", help="a training export")

    download = add("download-cdr", help="fetch the BioCreative V CDR corpus from NCBI")
    download.set_defaults(run=commands.download)

    corpora = os.environ.get("CID_CORPORA")
    for command in (train, download):
        note = "the folder of corpora (default: $CID_CORPORA)"
        command.add_argument(
            "--corpora", type=Path, default=corpora, required=not corpora, metavar="DIR", help=note
        )
    for command in (predict, train):
        command.add_argument("--device", help="cpu, cuda or cuda:N (default: CUDA when present)")
    return parser


def main(arguments: list[str] | None = None) -> int:
    options = vars(_parser().parse_args(arguments))
    try:
        options.pop("run")(**options)
    except BrokenPipeError:
        sys.stdout = None  # The reader has gone, as `head` does; flushing at exit would fail again.
        return 141
    except (Refused, BundleError, OSError, ValueError) as error:
        print(f"cid-model: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
