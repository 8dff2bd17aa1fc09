from interloom.analytics.disease.leaks import without_leaks
from interloom.model.genesets import GeneSets


def test_sets_named_after_diseases_or_bands_go():
    gone = [
        "KEGG_ALZHEIMERS_DISEASE",
        "chr6p21",
        "Defective GBA causes Gaucher",
        "Glioma",
        "MPS IIIA",
        "Cystic fibrosis",
    ]
    kept = ["Apoptosis", "Endocytosis", "Mitosis", "p53 signalling", "Tumor necrosis factor binding"]
    found = without_leaks(GeneSets.from_dict(dict.fromkeys(gone + kept, "ab")))
    assert set(found.sets["name"]) == set(found.members["set"]) == set(kept)
    assert without_leaks(found) is found
    assert without_leaks(GeneSets.from_dict({})).sets.empty
