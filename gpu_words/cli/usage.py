"""Puts typer's complaints about a value in plain words."""

from typing import Any

import typer
from typer.core import TyperCommand

_LONGEST = 300


class PlainCommand(TyperCommand):
    """Since 0.29, typer passes on the messages of pydantic."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except typer.BadParameter as error:
            text = error.message.removeprefix("Value error, ")
            if "valid integer" in text or "as an integer" in text:
                text = "give a whole number."
            elif len(text) > _LONGEST:
                text = f"{text[:40]} ... {text[60 - _LONGEST :]}"
            error.message = text
            raise
