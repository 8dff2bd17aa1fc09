"""Looking after what is stored, and asking questions of it."""

from interloom.api.runs import batches, demos, listing, querying, reports, serving


class Commands:
    """The commands of this package, as methods of ``Database``."""

    query = querying.query
    ls = listing.ls
    info = listing.info
    drop = listing.drop
    report = reports.report
    batch = batches.batch
    demo = demos.demo
    db_status = serving.status
    db_start = serving.start
    db_stop = serving.stop
    db_backup = serving.backup
    db_restore = serving.restore
