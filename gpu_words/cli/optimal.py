"""gpuwords optimal"""

from typing import Annotated, Any

import typer

from gpu_words.cli import options, output, play_options
from gpu_words.cli.options import BackendName, Format
from gpu_words.cli.paths import check_outputs
from gpu_words.cli.process import note
from gpu_words.words.normalise import normalise

Openers = Annotated[
    list[str] | None,
    typer.Option(
        "--opener",
        metavar="WORD",
        help="Search this opener. Repeatable; --top compares them.  [default: all]",
    ),
]
Top = Annotated[int | None, typer.Option("--top", metavar="N", help="Give the N best openers.")]
CacheMb = Annotated[
    int,
    typer.Option("--cache-mb", metavar="N", help="The most memory for the cache, in each process."),
]

TREE_KEYS = ("opener", "total", "mean", "max", "distribution")
_KEYS = (*TREE_KEYS, "proven")


def optimal(
    openers: Openers = None,
    hard: play_options.Hard = False,
    max_guesses: play_options.MaxGuesses = 6,
    breadth: play_options.Breadth = None,
    top: Top = None,
    tree_path: play_options.TreeOutput = None,
    cache_mb: CacheMb = 512,
    guesses: options.Guesses = None,
    answers: options.Answers = None,
    length: options.Length = None,
    fold_accents: options.FoldAccents = False,
    form: options.FormatOption = Format.table,
    backend: options.BackendOption = BackendName.auto,
    threads: options.Threads = None,
    checkpoint: options.Checkpoint = None,
    cluster: options.Cluster = None,
) -> None:
    """Find the strategy with the least total of guesses, and prove it.

    One good opener takes about a second, and all openers take minutes.
    """
    from gpu_words.optimal.find import find_optimal, rank_optimal
    from gpu_words.words.load import load_game_lists

    check_outputs([tree_path, checkpoint], [guesses, answers])
    lists = load_game_lists(guesses, answers, length, fold_accents=fold_accents)
    request: dict[str, Any] = {
        "openers": [normalise(word, fold_accents=fold_accents) for word in openers or []],
        "hard": hard,
        "max_guesses": max_guesses,
        "breadth": breadth,
        "cache_mb": cache_mb,
        "backend": backend.value,
        "threads": threads,
        "checkpoint": checkpoint,
        "cluster": cluster,
    }
    results = (
        [find_optimal(*lists, **request)] if top is None else rank_optimal(*lists, top, **request)
    )
    tree = results[0].tree if results else None
    if tree is None:
        verdict = "was found at this breadth that finds" if breadth else "finds"
        unsaved = f", so {tree_path} is not written" if tree_path else ""
        note(
            f"no strategy {verdict} every answer in {output.plural(max_guesses, 'guess')}{unsaved}"
        )
    elif tree_path:
        tree.save(tree_path)
    records = output.fields(results, _KEYS)
    if form is Format.json and top is None:
        output.print_json(records[0])
    else:
        output.print_records(_KEYS, records, form)
