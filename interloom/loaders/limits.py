"""Sizes past which a reader refuses a file, besides those of ``interloom.model.limits``."""

MAX_LINES = 100_000_000
"""All of human STRING has 14 million."""

MAX_COLUMNS = 200_000

MAX_MARKUP_BYTES = 512 * 2**20
"""XML and JSON, whose trees take many times the size of their text."""

MAX_WORKBOOK_CELLS = 50_000_000
"""The rectangle that a sheet's cells span, which is held in memory whole."""
