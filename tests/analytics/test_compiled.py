from interloom.analytics.compiled import kernel


def test_a_kernel_runs_where_nothing_can_be_cached():
    scope = {}
    exec("def inverse(x): return 1 / x", scope)
    inverse = kernel(reorder=True)(scope["inverse"])
    assert inverse(0.0) == float("inf")
    assert inverse.signatures
