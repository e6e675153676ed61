"""Catches a second file that was meant for an option, and would silently join the command's own."""

from typing import Any

from tagger.cli.help import CommandHelp

_FOR_FILES = {"--dev", "--test", "--exclude", "--unlabelled", "--clusters", "--gazetteer"}


class Command(CommandHelp):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options = (each for each in self.params if each.param_type_name == "option")
        with_values = {name for each in options if not getattr(each, "is_flag", False) for name in each.opts}
        room = sum(each.param_type_name == "argument" for each in self.params)
        words, option, strays = iter(args), "", []
        for word in words:
            if word in with_values:
                next(words, None)
            elif word == "-" or not word.startswith("-"):
                strays += [(option, word)] if option in _FOR_FILES & with_values else []
                room -= 1
            option = word.partition("=")[0]
        if strays and room < 0:
            option, word = strays[-1]
            ctx.fail(f"{option} takes one file. Put {option} before {word} too, or name the data before the options.")
        return super().parse_args(ctx, args)
