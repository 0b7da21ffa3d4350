"""Times scikit-learn's extremely randomised trees on one thread, with all labels in each tree."""

import sys

from sklearn.ensemble import ExtraTreesClassifier

from rows import cpu_seconds, read_rows

x, y = read_rows(sys.argv[1])
print("seconds", cpu_seconds(lambda: ExtraTreesClassifier(int(sys.argv[2])).fit(x, y)))
