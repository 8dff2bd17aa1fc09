"""The command line, generated from the commands' declarations."""

import atexit
import gc
import os
from typing import Any

import click

from interloom.api.command import Command
from interloom.api.database import COMMANDS as API_COMMANDS
from interloom.api.database import Database
from interloom.api.parameters import REQUIRED, Parameter, Typed
from interloom.explorer.serving import serve
from interloom.exporters.files import TABLE_FORMATS
from interloom.model.errors import CancelledError, InterloomError, not_found
from interloom.model.version import __version__

COMMANDS = {**API_COMMANDS, serve.name: serve}

_GROUPS = {
    "load": "Load a file: a network, genes, pathways, diseases, drugs or expression results.",
    "db": "Look after the database.",
}


class _Commands(click.Group):
    """Builds a command only when it is asked for."""

    def __init__(self, name: str, prefix: str = "", **settings: Any) -> None:
        super().__init__(name, **settings)
        self.prefix = prefix

    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (name.removeprefix(self.prefix).split()[0] for name in COMMANDS if name.startswith(self.prefix))
        return list(dict.fromkeys(names))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if not self.prefix and cmd_name in _GROUPS:
            return _Commands(cmd_name, f"{cmd_name} ", help=_GROUPS[cmd_name])
        found = COMMANDS.get(self.prefix + cmd_name)
        return _click_command(found) if found else None

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if not args[0].startswith("-") and not ctx.resilient_parsing and args[0] not in self.list_commands(ctx):
            ctx.fail(str(not_found("command", args[0], self.list_commands(ctx))))
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            raise _Failure(f"{error.format_message()}\nSee: {(error.ctx or ctx).command_path} --help", 2) from error
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except (CancelledError, KeyboardInterrupt) as error:
            raise _Failure(str(error) or "Stopped.", 130) from error
        except InterloomError as error:
            raise _Failure(str(error), 1) from error
        except MemoryError as error:
            raise _Failure("There is not enough memory for this command.", 1) from error
        except Exception as error:
            if os.environ.get("INTERLOOM_DEBUG"):
                raise
            advice = "This is a fault in Interloom. INTERLOOM_DEBUG=1 shows where."
            raise _Failure(f"{type(error).__name__}: {error}\n{advice}", 70) from error


class _Failure(click.ClickException):
    def __init__(self, message: str, code: int) -> None:
        super().__init__(message)
        vars(self)["exit_code"] = code


def _click_command(command: Command[Any]) -> click.Command:
    own = {each.name for each in command.parameters}
    shared: list[click.Parameter] = []
    if "output" not in own and command is not serve:
        choice = click.Choice(TABLE_FORMATS, case_sensitive=False)
        shared = [
            click.Option(["--format", "_format"], type=choice, help="By default a readable table, or TSV if piped."),
            click.Option(["-o", "--output", "_output"], metavar="FILE", help="Write the table to a file."),
        ]

    def callback(_format: str | None = None, _output: str | None = None, **values: Any) -> None:
        from interloom.cli.terminal import run_and_show

        with Database(click.get_current_context().find_root().params["db"]) as database:
            run_and_show(database, command, values, _format, _output)

    return click.Command(
        command.name.split()[-1],
        callback=callback,
        params=[*map(_click_parameter, command.parameters), *shared],
        help="\n\n".join([command.about, *(f"{e.label}: {e.help}" for e in command.parameters if e.positional)]),
        epilog="\b\nExamples:\n" + "\n".join(f"  {line}" for line in command.examples) if command.examples else None,
    )


def _click_parameter(parameter: Parameter) -> click.Parameter:
    kinds, required = parameter.kinds, parameter.default is REQUIRED
    settings: dict[str, Any] = {"required": required, "type": str if str in kinds else float if float in kinds else int}
    if parameter.option.choices:
        settings["type"] = click.Choice(list(parameter.option.choices), case_sensitive=False)
    if not required and parameter.default is not None:
        settings["default"] = parameter.default
    if parameter.positional:
        if parameter.many:
            settings.pop("default", None)
        return click.Argument([parameter.name], nargs=-1 if parameter.many else 1, **settings)
    flags = list(parameter.flags)
    if kinds == (bool,):
        settings = {"is_flag": True, "default": parameter.default}
        if parameter.default is not False:
            flags[-1] += f"/--no-{flags[-1].removeprefix('--')}"
    elif parameter.mapping:
        settings = {"metavar": "KEY=VALUE", "callback": _pairs}
    elif parameter.option.role:
        settings["metavar"] = "FILE"
    if values := parameter.option.values:
        settings |= {"nargs": len(values), "metavar": " ".join(values)}
    multiple = (parameter.many and not values) or parameter.mapping
    shown = bool(settings.get("default")) or (settings.get("default") == 0 and kinds != (bool,))
    return click.Option(
        [*flags, parameter.name], multiple=multiple, help=parameter.help, show_default=shown, **settings
    )


def _pairs(ctx: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, Typed]:
    for value in values:
        if "=" not in value:
            raise click.BadParameter(f'"{value}" is not KEY=VALUE.')
    return {key: Typed(value) for key, _, value in (each.partition("=") for each in values)}


cli = _Commands(
    "interloom",
    help="Network biology on Neo4j: load networks and expression data, find disease modules, query them in Cypher.",
    params=[
        click.Option(
            ["--db"], metavar="FOLDER|URI", help="The database. By default INTERLOOM_DB, or else ./interloom.db."
        )
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
click.version_option(__version__, prog_name="interloom")(cli)


def main() -> None:
    # Importing pandas and numba makes a million lasting objects. Sweeping them again and again, and once more on the
    # way out, would take a quarter of a short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    cli(prog_name="interloom")
