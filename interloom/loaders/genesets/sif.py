"""SIF as a pathway."""

from interloom.loaders.files import File
from interloom.loaders.genesets.topology import from_drawings
from interloom.loaders.sif import parse, recognises
from interloom.model.genesets import GeneSets

__all__ = ["parse", "read", "recognises"]


def read(file: File) -> GeneSets:
    return from_drawings(file, parse(file))
