"""The command that runs a whole study."""

from typing import TYPE_CHECKING

from interloom.api.command import command
from interloom.api.parameters import Source
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.api.study import Study


@command("batch", local=True)
def batch(study: "Study", file: Source, *, check: bool = False, force: bool = False) -> Result:
    """Run the steps of a study file, redoing only what has changed.

    Args:
        file: TOML with a [[step]] for each command: its "command", and its options by their names.
        check: Only check the file.
        force: Replace a changed step's run even if that deletes what was attached to it from outside the study.

    Examples:
        interloom batch study.toml
    """
    from interloom.api.runs.steps import read_steps, run_steps

    return run_steps(study.database, read_steps(file), check, force)
