import weakref

from interloom.analytics.remembered import remembered
from interloom.model.network import Network


def test_a_result_lives_as_long_as_its_arguments():
    difference = remembered(lambda a, b: a.degree - b.degree)
    first, second = Network.from_pairs(["ab"]), Network.from_pairs([], genes="ab")
    result = weakref.ref(difference(first, second))
    assert difference(first, second) is result()
    assert list(difference(second, first)) == [-1, -1]
    del second
    assert result() is None
