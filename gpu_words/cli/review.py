"""gpuwords review"""

from dataclasses import asdict
from typing import Annotated

import typer

from gpu_words.cli import options, output, play_options
from gpu_words.cli.board import print_board
from gpu_words.cli.options import BackendName, Format
from gpu_words.cli.play_options import TODAYS_LISTS, typed_word
from gpu_words.words.normalise import normalise

Played = Annotated[list[str], typer.Argument(metavar="GUESS", help="The guesses, in order.")]
Answer = Annotated[
    str | None,
    typer.Option("--answer", metavar="WORD", help="The answer, if it is not the last guess."),
]

_GRADES = ("before", "after", "best", "skill", "luck")


def review(
    played: Played,
    answer: Answer = None,
    hard: play_options.Hard = False,
    strict: play_options.Strict = False,
    guesses: options.Guesses = None,
    answers: options.Answers = None,
    length: options.Length = None,
    fold_accents: options.FoldAccents = False,
    form: options.FormatOption = Format.table,
    backend: options.BackendOption = BackendName.auto,
    threads: options.Threads = None,
) -> None:
    """Grade each turn of a finished game.

    skill is 100 for the best guess. luck is the percentage of the candidates that would have left
    you with more. The lists default to nyt and nyt-answers.
    """
    from gpu_words.play.review import review
    from gpu_words.words.load import load_game_lists

    game = review(
        *load_game_lists(
            guesses, answers, length, fold_accents=fold_accents, defaults=TODAYS_LISTS
        ),
        [normalise(word, fold_accents=fold_accents) for word in played],
        typed_word(answer, fold_accents),
        hard=hard,
        strict=strict,
        backend=backend.value,
        threads=threads,
    )
    if form is Format.json:
        output.print_json(asdict(game))
    elif form is Format.csv:
        keys = ("guess", "feedback", *_GRADES)
        output.print_records(keys, output.fields(game.turns, keys), form)
    else:
        grades = [[getattr(turn, key) for key in _GRADES] for turn in game.turns]
        print_board([(turn.guess, turn.feedback) for turn in game.turns], _GRADES, grades)
