"""The terms of an ontology in OBO format. Imports are not followed."""

import re
from dataclasses import dataclass, field

import pandas as pd

from interloom.loaders.files import File, Source, open_source

# What comes before a line's modifiers in braces and its comment.
_VALUE = re.compile(r"(?:\\.|(?!\s(?:!|\{[\w:]+=)).)*+")


@dataclass
class Ontology:
    relations: pd.DataFrame
    """``child`` and ``parent``, by is_a and part_of: the relations over which an annotation holds."""
    names: dict[str, str] = field(default_factory=dict)
    domains: dict[str, str] = field(default_factory=dict)
    current: dict[str, str] = field(default_factory=dict)
    """The id in use for each alternative or replaced one."""
    obsolete: set[str] = field(default_factory=set)


def is_obo(file: File) -> bool:
    return b"\n[Term]\n" in b"\n" + file.data[:100_000]


def read_obo(source: Source) -> Ontology:
    file = open_source(source)
    found, relations = Ontology(pd.DataFrame()), []
    in_term, term, usual = False, "", ""
    for line in file.lines():
        tag, _, value = (part.strip() for part in line.partition(":"))
        words = value.split()
        if tag.startswith("["):
            in_term = tag == "[Term]"
        elif tag == "default-namespace" and words:
            usual = words[0]
        elif not in_term or not words:
            continue
        elif tag == "id":
            term = words[0]
            found.names[term] = term
        elif tag == "name":
            found.names[term] = re.sub(r"\\(.)", r"\1", _VALUE.findall(value)[0]).strip()
        elif tag == "namespace":
            found.domains[term] = _VALUE.findall(value)[0].strip()
        elif tag == "alt_id":
            found.current[words[0]] = term
        elif tag == "replaced_by":
            found.current[term] = words[0]
        elif tag == "is_obsolete" and words[0] == "true":
            found.obsolete.add(term)
        elif "gci_relation" in value:
            continue  # it holds only in some context, such as one species
        elif tag == "is_a":
            relations.append((term, words[0]))
        elif tag == "relationship" and words[0] == "part_of" and len(words) > 1:
            relations.append((term, words[1]))
    if not found.names:
        raise file.error(None, "it has no [Term]. Give an ontology in OBO format, such as go-basic.obo.")
    found.domains = dict.fromkeys(found.names if usual else (), usual) | found.domains
    # The full GO links its three domains, and go-basic does not.
    within = [pair for pair in relations if found.domains.get(pair[0]) == found.domains.get(pair[1])]
    found.relations = pd.DataFrame(within, columns=["child", "parent"], dtype=str)
    return found
