"""The list of subcommands, and how their failures become messages."""

import sys
from contextlib import suppress
from importlib import import_module

import click

from segcut.cli._terminal import remark

_COMMANDS = "cut", "edit", "batch", "regions", "shape", "stereo", "box", "score", "flow", "demo"


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _COMMANDS:
            ctx.fail(f"there is no command {cmd_name!r}; choose from {', '.join(_COMMANDS)}")
        return getattr(import_module(f"segcut.cli.{cmd_name}"), cmd_name)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="To begin: segcut cut photo.jpg --box 40,20,300,400 -o cutout.png",
)
@click.version_option(package_name="segcut", message="segcut %(version)s")
def _app() -> None:
    """Cut objects out of photographs with exact graph cuts."""


def run(arguments: list[str]) -> int:
    """The exit status of a command line."""
    try:
        status = _invoke(arguments)
        if sys.stdout:
            sys.stdout.flush()
    except BrokenPipeError:  # The reader has seen enough.
        return 1
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "segcut"
        return _failed(2, f"{error.format_message().rstrip('.')} (see {command} --help)")
    except ValueError as error:
        return _failed(2, str(error))
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return _failed(1, f"{where}{error.strerror or error}")
    except MemoryError:
        return _failed(1, "out of memory")
    return status


def _invoke(arguments: list[str]) -> int:
    try:
        with _app.make_context("segcut", list(arguments) or ["--help"]) as context:
            _app.invoke(context)
    except click.exceptions.Exit as stop:
        return stop.exit_code if arguments else 2
    return 0


def _failed(status: int, message: str) -> int:
    with suppress(OSError):
        remark(message)
    return status
