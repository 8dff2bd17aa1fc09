"""From a name as the user typed it to the stored thing it means."""

from collections.abc import Collection

from interloom.model.errors import InputError, NotFoundError, not_found, sample
from interloom.store.networks import list_networks
from interloom.store.sets import list_sets
from interloom.store.store import Store

_REMEDY = {
    "Network": "load network",
    "Disease": "load diseases",
    "Pathway": "load pathways",
    "Drug": "load drugs",
    "Contrast": "load expression",
    "Module": "module",
}


def _one_of(label: str, what: str, name: str | None, known: Collection[str]) -> str:
    if not known:
        raise NotFoundError(f'No {what} is stored. Run "interloom {_REMEDY[label]}" first, or give --db.')
    if name is None:
        if len(known) > 1:
            raise InputError(f"Several {what}s are stored: {sample(known, 8)}. Name one{_HOW.get(label, '')}.")
        return next(iter(known))
    matches = [name] if name in known else [each for each in known if _folded(each) == _folded(name)]
    if len(matches) != 1:
        raise not_found(what, name, known)
    return matches[0]


_HOW = {"Network": " with --network"}


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def find_network(store: Store, name: str | None) -> str:
    """The network of that name, or the only one."""
    return _one_of("Network", "network", name, list_networks(store, [name, "Network"] if name else None))


def collections(store: Store, label: str) -> list[str]:
    """The runs that have nodes with this label."""
    return list_sets(store, label)["run"].unique().tolist()


def find_collection(store: Store, label: str, name: str | None) -> str:
    """The run of that name, or the only one, among those that have nodes with this label."""
    what = f"{label.lower()} {'run' if label in ('Module', 'Contrast') else 'collection'}"
    return _one_of(label, what, name, collections(store, label))


def find_set(store: Store, label: str, name: str) -> tuple[str, str]:
    """The run and the id of the node meant by its name, its id, ``run:name``, or its run if that has no other."""
    known, what = list_sets(store, label), label.lower()
    if known.empty:
        _one_of(label, what, name, [])
    runs, ids, names = (known[column].tolist() for column in ("run", "id", "name"))
    alone = (~known["run"].duplicated(keep=False)).tolist()
    by_run = [run if only else "" for run, only in zip(runs, alone, strict=True)]
    qualified = [[f"{run}:{each}" for run, each in zip(runs, column, strict=True)] for column in (ids, names)]
    # A module or a contrast is known by its run; a disease by its name.
    order = [by_run, ids, names, *qualified] if label in ("Module", "Contrast") else [names, ids, *qualified, by_run]
    for spellings in order if name.strip() else ():
        wanted = _folded(name)
        rows = [at for at, each in enumerate(spellings) if _folded(each) == wanted]
        if len({runs[at] for at in rows}) == 1:
            rows = [at for at in rows if spellings[at] == name] or rows
        if len(rows) == 1:
            return runs[rows[0]], ids[rows[0]]
        if rows:
            options = sample(f'"{qualified[0][at]}"' for at in rows)
            raise InputError(f'Several {what}s are named "{name}". Give one of {options}.')
    if name in runs:
        options = sample((f'"{each}"' for run, each in zip(runs, qualified[0], strict=True) if run == name), 3)
        raise InputError(f'"{name}" holds several {what}s. Give one of {options}.')
    raise not_found(what, name, {*names, *filter(None, by_run)})
