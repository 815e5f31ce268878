"""gpuwords simulate"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from gpu_words.cli import options, output, play_options, plots
from gpu_words.cli.options import BackendName, Format
from gpu_words.cli.paths import check_outputs
from gpu_words.cli.play_options import STRATEGY_NAMES, StrategyName, typed_word
from gpu_words.cli.process import note
from gpu_words.support.errors import InputError

if TYPE_CHECKING:
    from gpu_words.play.simulate import Simulation

Strategies = Annotated[
    list[StrategyName] | None,
    typer.Option(
        "--strategy",
        metavar="NAME",
        case_sensitive=False,
        help=f"{STRATEGY_NAMES}. Repeat it to compare.  [default: entropy]",
    ),
]
Profile = Annotated[bool, typer.Option("--profile", help="Time each phase.")]

_FIGURES = ("strategy", "opener", "games", "total", "mean", "max")
_KEYS = (*_FIGURES, "distribution", "failed", "games_per_second")


def simulate(
    strategies: Strategies = None,
    opener: play_options.Opener = None,
    hard: play_options.Hard = False,
    strict: play_options.Strict = False,
    max_guesses: play_options.MaxGuesses = 6,
    breadth: play_options.Breadth = None,
    tree_path: play_options.TreeOutput = None,
    plot: options.Plot = None,
    profile: Profile = False,
    guesses: options.Guesses = None,
    answers: options.Answers = None,
    length: options.Length = None,
    fold_accents: options.FoldAccents = False,
    form: options.FormatOption = Format.table,
    backend: options.BackendOption = BackendName.auto,
    threads: options.Threads = None,
) -> None:
    """Play every answer to its end, and compare strategies."""
    from gpu_words.game.game import Game
    from gpu_words.play.simulate import simulate
    from gpu_words.words.load import load_game_lists

    names = list(dict.fromkeys(name.value for name in strategies or [StrategyName.entropy]))
    if tree_path and len(names) > 1:
        raise InputError("-o saves one tree. Give one --strategy with it.")
    plots.check_plot(plot)
    play_options.check_tree_output(tree_path)
    check_outputs([tree_path, plot], [guesses, answers])
    game = Game(*load_game_lists(guesses, answers, length, fold_accents=fold_accents))
    results = [
        simulate(
            game.guesses,
            game.answers,
            name,
            opener=typed_word(opener, fold_accents),
            hard=hard,
            strict=strict,
            max_guesses=max_guesses,
            breadth=breadth if name == "optimal" or "optimal" not in names else None,
            backend=backend.value,
            threads=threads,
        )
        for name in names
    ]
    if tree_path:
        results[0].tree.save(tree_path)
    if plot:
        series = {f"{r.strategy} ({r.mean:.3f})": r.distribution for r in results}
        mode = ", strict" if strict else ", hard mode" if hard else ""
        plots.draw_distributions(plot, series, f"Guesses over {results[0].games:,} games{mode}")

    if form is Format.table:
        _print_comparison(results)
    else:
        keys = (*_KEYS, "seconds") if profile and form is Format.json else _KEYS
        output.print_records(keys, output.fields(results, keys), form)
    if profile and form is not Format.json:
        header = ["strategy", *(f"{phase} ms" for phase in results[0].seconds)]
        rows = [[r.strategy, *(1000 * seconds for seconds in r.seconds.values())] for r in results]
        lines = output.table_lines(header, rows, decimals=1)
        (print if form is Format.table else note)("\n".join(["", *lines]))


def _print_comparison(results: Sequence[Simulation]) -> None:
    turns = sorted({turn for result in results for turn in result.distribution})
    rows = [
        [
            *(getattr(result, key) for key in _FIGURES),
            len(result.failed),
            *(result.distribution.get(turn, 0) for turn in turns),
            round(result.games_per_second),
        ]
        for result in results
    ]
    output.print_table([*_FIGURES, "failed", *(f"in {turn}" for turn in turns), "games/s"], rows)
