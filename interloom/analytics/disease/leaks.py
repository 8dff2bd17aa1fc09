"""Gene sets that give the answer away: those named after a disease or a place on a chromosome."""

import re
from dataclasses import replace

from interloom.model.genesets import GeneSets

_NAMES = re.compile(
    r"diseas|disorder|syndrom|cancer|carcino|tumou?r(?! necrosis)|oma\b|omas\b|leuka?emi|pathy|pathies|(?<!apopt)"
    r"(?<!necropt)(?<!pyropt)(?<!ferropt)(?<!cyt)(?<!mit)(?<!mei)(?<!necr)osis\b|itis\b|emia\b|uria\b|defective|defects|deficien"
    r"|diabet|alzheimer|parkinson|huntington|lupus|asthma|obesity|autism|schizo|epilep|dystroph|plasia|hypertroph"
    r"|infect|addiction|oncogen|metasta|ataxia|deafness|paraplegia|charcot|fanconi|xeroderma|bardet|joubert"
    r"|complementation|susceptib|progeria|ciliopath|malform|arrhythm|aneurysm|cachexia|amyotroph|mucopolysaccharidoses"
    r"|infertil|pathogen|neurodegenerat|imperfecta|depression|anxiety|sepsis|covid|injury|physiopath|failure|cnv"
    r"|\bmutants?\b|\bmps [ivx]+|\b(chr)?(\d{1,2}|x|y)[pq]\d\d\b",
    re.IGNORECASE,
)


def without_leaks(sets: GeneSets) -> GeneSets:
    """The other sets. A set that lists a disease's genes would recover them whatever the network says.

    Names are matched against English words, so a set named by a code alone is not caught.
    """
    kept = sets.sets.loc[[not _NAMES.search(name.replace("_", " ")) for name in sets.sets["name"].tolist()]]
    if len(kept) == len(sets.sets):
        return sets
    members = sets.members[sets.members["set"].isin(kept["id"])]
    return replace(sets, sets=kept.reset_index(drop=True), members=members.reset_index(drop=True))
