"""The accelerations must be invisible: every pass gives the labels and means of brute force."""

import _thread
import math
import os
import signal
import subprocess
import sys
import threading
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest

import clusterlab as cl
from clusterlab._core import arguments as _arguments
from clusterlab._core import progress as _progress
from clusterlab._core import threads as _threads
from clusterlab.cluster import streaming
from clusterlab.cluster.kmeans import _margins, _restarts, _runs, _sketch, _sums, lloyd

AWKWARD = {
    "noise": lambda rng, shape: rng.random(shape),
    "exact ties": lambda rng, shape: rng.integers(12, size=shape).astype(float),
    "near ties": lambda rng, shape: rng.integers(12, size=shape) * 0.1,
    "ties in single precision": lambda rng, shape: (
        rng.integers(12, size=shape) + 1e-8 * rng.random(shape)
    ),
    "two scales": lambda rng, shape: rng.normal(
        1.7e9 * rng.integers(2, size=(shape[0], 1)), 1, shape
    ),
    "tiny, with heavy tails": lambda rng, shape: rng.standard_cauchy(shape) * 1e-30,
}


def brute_force_labels(X, centroids):
    return sum(np.square(X[:, [f]] - centroids[:, f]) for f in range(X.shape[1])).argmin(axis=1)


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize(
    ("n", "d", "k"),
    [(90, 2, 5), (8000, 1, 9), (3001, 3, 8), (600, 15, 13), (601, 33, 13), (200, 900, 6)],
)
def test_every_pass_is_that_of_brute_force(kind, n, d, k):
    X = AWKWARD[kind](np.random.default_rng(n), (n, d))
    assert (_sketch.sketch_for(X, k) is None) == (n < 100)
    distinct = np.sort(np.unique(X, axis=0, return_index=True)[1])
    result = cl.kmeans(X, k, init=X[distinct[:k]], max_iter=25, steps=True)
    for step in result.steps:
        assert step.restarted or np.array_equal(step.labels, brute_force_labels(X, step.start))
    assert np.array_equal(result.labels, brute_force_labels(X, result.centroids))
    for j, centroid in enumerate(step.centroids):
        members = X[step.labels == j]
        mean = [math.fsum(feature) / len(members) for feature in members.T]
        assert np.allclose(centroid, mean, rtol=1e-15, atol=0)


@pytest.mark.parametrize("far", [1e9, 1e17, 1e25, 1e130])
@pytest.mark.parametrize("d", [2, 20])
def test_centroids_far_beyond_the_sketch(far, d):
    X = np.random.default_rng(0).normal(size=(40_000 // d, d))
    for corners in ([[far, 0], [0, 1], [1, 0]], [[2 * far, 0], [-far, 0], [0, 3 * far]]):
        centroids = np.pad(corners, [(0, 0), (0, d - 2)])
        labels = cl.kmeans(centroids, 3, init=centroids).predict(X)
        assert np.array_equal(labels, brute_force_labels(X, centroids))


def test_an_outlier_that_passes_through_a_cluster_leaves_no_trace_in_its_mean():
    X = np.append(np.random.default_rng(0).random(500), [1e15, 1.2e15])
    result = cl.kmeans(X, 2, init=[0, 2.2e15], steps=True)
    assert (result.steps[0].labels[500], result.labels[500]) == (0, 1)
    assert result.centroids[0, 0] == float(sum(map(Fraction, X[:500])) / 500)


@pytest.mark.parametrize("options", [{}, {"max_iter": 4}, {"tol": 0.01}, {"init": "random"}])
def test_batches_and_shared_passes_change_no_digit(monkeypatch, options):
    X = np.random.default_rng(1).integers(9, size=(5000, 2)) ** 2 / 64
    results = []
    for batch, share_from, threads in [(1, 2**25, 1), (2**16, 2**25, 1), (2**16, 1, 3)]:
        monkeypatch.setattr(_runs, "_LABELS_PER_BATCH", batch)
        monkeypatch.setattr(_runs, "_WORK_WORTH_SHARING", share_from)
        monkeypatch.setenv("OMP_NUM_THREADS", str(threads))
        results.append(cl.kmeans(X, 25, n_init=4, rng=0, **options))
    for result in results[1:]:
        assert np.array_equal(result.centroids, results[0].centroids)
        assert np.array_equal(result.labels, results[0].labels)
        assert np.array_equal(result.inertias, results[0].inertias)
        assert (result.n_iter, result.inertia) == (results[0].n_iter, results[0].inertia)


@pytest.mark.parametrize("shape", [(6000, 8), (1000, 70)])
def test_restarts_give_the_same_digits_on_one_thread_and_two(monkeypatch, shape):
    X = np.random.default_rng(2).random(shape)
    results = []
    for threads in "12":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        results.append(cl.kmeans(X, 12, rng=0))
    assert np.array_equal(results[0].inertias, results[1].inertias)
    assert np.array_equal(results[0].centroids, results[1].centroids)


@pytest.mark.parametrize("kind", ["exact ties", "two scales"])
@pytest.mark.parametrize(("n", "d"), [(30, 2), (4000, 3), (500, 40)])
def test_runs_with_different_k_do_not_affect_each_other(kind, n, d):
    X = AWKWARD[kind](np.random.default_rng(n), (n, d))
    starts = [X[:1], X[[0, 0, 1]], X[:6], X[:7]]  # The second begins with an empty cluster.
    best, _ = _restarts.best_runs(lloyd, X, _sketch.sketch_for(X, 17), starts)
    for start in starts:
        alone, together = cl.kmeans(X, len(start), init=start), best[len(start)]
        assert np.array_equal(alone.labels, together.labels)
        assert np.array_equal(alone.centroids, together.centroids)


def test_no_kind_of_input_compiles_anything_new():
    X = np.random.default_rng(3).integers(100, size=(3000, 3)).astype(float)
    read_only = X.copy()
    read_only.flags.writeable = False
    forms = [X.astype(np.float32), X.astype(np.uint8), read_only, np.asfortranarray(X)]
    forms += [np.repeat(X, 2, axis=0)[::2], pd.DataFrame(X), X.tolist()]
    expected = cl.kmeans(X, 4, rng=0)
    for form in forms:
        assert cl.kmeans(form, np.int8(4), rng=0, tol=0).inertia == expected.inertia
        assert np.array_equal(expected.predict(form), expected.labels)
        cl.OnlineKMeans(4, init=expected.centroids).partial_fit(form)
    for reference in ("pca", "box", "unimodal"):
        cl.gap_statistic(read_only, [1, 4], n_refs=2, reference=reference)
    kernels = [_sketch._fill, _sketch.place, _margins.guess, _sums.move_points, streaming._absorb]
    assert [len(kernel.signatures) for kernel in kernels] == [1] * len(kernels)


def test_numpy_alone_gives_the_same_result():
    job = (
        "cl.kmeans(np.random.default_rng(0).random((400, 6)), 5, n_init=6, rng=0).inertias.tolist()"
    )
    script = (
        "import sys; sys.modules.update(numba=None, scipy=None, sklearn=None, psutil=None)\n"
        f"import numpy as np, clusterlab as cl; print({job})"
    )
    printed = subprocess.check_output([sys.executable, "-W", "error", "-c", script], text=True)
    assert printed.strip() == str(eval(job))


@pytest.mark.parametrize(
    ("free", "options", "message"),
    [
        (1e5, {}, "k-means on 20,000 points needs.*OnlineKMeans"),
        (3e6, {"steps": True}, "steps=True"),
    ],
)
def test_a_job_that_cannot_fit_is_refused(monkeypatch, free, options, message):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    monkeypatch.setattr(_arguments, "_ALWAYS_FITS", 0)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=free))
    with pytest.raises(MemoryError, match=message):
        cl.kmeans(np.random.default_rng(0).random((20_000, 2)), 9, n_init=1, rng=0, **options)


@pytest.mark.parametrize(
    ("options", "label"), [({"n_init": 300}, "k-means runs: 1 of 2"), ({}, "k-means passes")]
)
def test_a_long_job_shows_progress(monkeypatch, capsys, options, label):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    monkeypatch.delenv("CLUSTERLAB_PROGRESS", raising=False)
    monkeypatch.setattr(_progress, "QUIET_SECONDS", 0)
    cl.kmeans(cl.datasets.uniform_noise(), 5, rng=0, **options)
    assert label in capsys.readouterr().err


@pytest.mark.parametrize("threads", "12")
def test_ctrl_c_reaches_every_thread_between_passes(monkeypatch, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", threads)
    passes = []

    def never_stop(self, where):
        passes.append(threading.current_thread())
        if passes[-1] is threading.main_thread() and len(set(passes)) == int(threads):
            _thread.interrupt_main()

    # A shell starts a background job with Ctrl-C ignored, and then this loop would never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    X = np.random.default_rng(0).random((5000, 2))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(_runs.Runs, "stop", never_stop)
        cl.kmeans(X, 3, max_iter=10**9)
    # The pool has one helper, which can only take this job if it has given up the last.
    assert _threads._pool(os.getpid(), 1).submit(int).result(timeout=60) == 0
