"""Fits LightGBM at its defaults, with one model per label, and times its fast single-row call for all of them.
The calls are made from C, so that Python costs nothing."""

import ctypes
import subprocess
import sys
from pathlib import Path

from lightgbm import LGBMClassifier
from lightgbm.basic import _LIB as library

from rows import cpu_seconds, read_rows

LOOP = """
int each_row(int (*predict)(void *, const void *, long long *, double *), void **models, int count, const double *x,
             int rows, int columns, double *score) {
  long long length;
  int failed = 0;
  for (int i = 0; i < rows; ++i)
    for (int m = 0; m < count; ++m) failed |= predict(models[m], x + i * columns, &length, score);
  return failed;
}
"""

(x, y), (x_new, _) = read_rows(sys.argv[1]), read_rows(sys.argv[2])
boosters = [LGBMClassifier(n_jobs=1, verbose=-1).fit(x, label).booster_ for label in y.T if label.min() < label.max()]
models = (ctypes.c_void_p * len(boosters))()
for m, booster in enumerate(boosters):
    fast, normal, doubles = ctypes.c_void_p(), 0, 1
    assert 0 == library.LGBM_BoosterPredictForMatSingleRowFastInit(
        booster._handle, normal, 0, -1, doubles, x.shape[1], b"num_threads=1", ctypes.byref(fast))
    models[m] = fast

built = Path(sys.argv[1]) / "loop.so"
subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-xc", "-", "-o", built], input=LOOP.encode(), check=True)
loop, score = ctypes.CDLL(str(built)), ctypes.c_double()


def each_row():
    assert 0 == loop.each_row(library.LGBM_BoosterPredictForMatSingleRowFast, models, len(models),
                              x_new.ctypes.data_as(ctypes.c_void_p), *x_new.shape, ctypes.byref(score))


print("seconds", cpu_seconds(each_row) / len(x_new))
assert abs(score.value - boosters[-1].predict(x_new[-1:])[0]) < 1e-9
print("trees", sum(booster.num_trees() for booster in boosters))
