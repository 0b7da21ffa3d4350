"""Usage: update_results.py REPORTS DOCS

Rewrites the tables and the diagram of DOCS/results.md from the JSON and SVG files that reproduce.sh left in REPORTS.
A table NAME stands between the lines <!-- NAME --> and <!-- end -->.
"""

import json
import re
import shutil
import sys
from pathlib import Path
from statistics import mean

reports, docs = map(Path, sys.argv[1:])
RULE_SETS = ["yeast", "scene", "emotions", "flags", "genbase"]


def load(name):
    return json.loads((reports / f"{name}.json").read_text(encoding="utf-8"))


def our_name(published):
    return published.lower().replace("_", "-").replace("+", "-plus")


def figures(*studies):
    """By (measure, data set, method)."""
    return {
        (measure, dataset, our_name(method)): value
        for study in studies
        for measure, found in study["measures"].items()
        for dataset, row in found["figures"].items()
        for method, value in row.items()
        if value is not None
    }


def table(header, rows):
    lines = [header, ["---"] + ["--:"] * (len(header) - 1), *rows]
    return "".join("| " + " | ".join(line) + " |\n" for line in lines)


def best_first(ranks):
    return sorted(ranks, key=ranks.get)


def mean_ranks(study):
    measures = study["measures"]
    rows = [
        [f"`{method}`", f"{study['overall_ranks'][method]:.1f}"]
        + [f"{found['mean_ranks'][method]:.1f}" for found in measures.values()]
        for method in best_first(study["overall_ranks"])
    ]
    return table(["Method", "overall", *(name.replace("_", " ") for name in measures)], rows)


def iman_davenport(study, measure):
    f = study["measures"][measure]["tests"]["f"]
    return float("inf") if f is None else f


def ranks_beside(study, paper):
    def beside(value_of, method):
        theirs = next(name for name in paper["methods"] if our_name(name) == method)
        return f"{value_of(study)[method]:.1f} ({value_of(paper)[theirs]:.1f})"

    measures = list(study["measures"])
    rows = [
        [f"`{method}`", beside(lambda s: s["overall_ranks"], method)]
        + [beside(lambda s, m=m: s["measures"][m]["mean_ranks"], method) for m in measures]
        + [beside(lambda s: s["srd"]["percentages"], method)]
        for method in best_first(study["overall_ranks"])
    ]
    f = [f"{iman_davenport(study, m):.2f} ({iman_davenport(paper, m):.2f})" for m in measures]
    header = ["Method", "overall", *(name.replace("_", " ") for name in measures), "SRD %"]
    return table(header, [*rows, ["Iman-Davenport F", "", *f, ""]])


everything, large = load("all-methods"), load("ml-cba-large")
ours = figures(load("ml-cba"), everything, large)
pcc_fs, ml_cba = figures(load("published-pcc-fs")), figures(load("published-ml-cba"))
failures = everything["failures"] + large["failures"]


def short(value):
    return f"{value:.3f}".lstrip("0") if value < 1 else f"{value:.2f}"


def entry(measure, dataset, method):
    key = (measure, dataset, method)
    has_failed = any((each["dataset"], each["method"]) == (dataset, method) for each in failures)
    parts = [short(ours[key])] if key in ours else ["none"] if has_failed else []
    parts += [form.format(short(paper[key])) for paper, form in ((pcc_fs, "({})"), (ml_cba, "[{}]")) if key in paper]
    return " ".join(parts)


def by_dataset(measure):
    datasets = everything["datasets"] + (large["datasets"] if measure in large["measures"] else [])
    methods = best_first(everything["measures"][measure]["mean_ranks"])
    return table(["Method", *datasets], [[f"`{m}`", *(entry(measure, d, m) for d in datasets)] for m in methods])


def rule_learners():
    def means(source, method):
        return [short(mean(source[measure, dataset, method] for dataset in RULE_SETS)) for measure in large["measures"]]

    rows = [["ML-CBA as published", *means(ml_cba, "ml-cba")], ["`ml-cba`, `preset=paper`", *means(ours, "ml-cba-paper")]]
    rows += [[f"`{method}`", *means(ours, method)] for method in ("ml-cba", "mmac", "rule-ensemble")]
    return table(["Method", *(name.replace("_", " ") for name in large["measures"])], rows)


tables = {
    "rule learners": rule_learners(),
    "mean ranks": mean_ranks(everything),
    "pcc-fs study": ranks_beside(load("pcc-fs"), load("published-pcc-fs")),
    "failures": "".join(f"- `{f['method']}` on {f['dataset']}: {f['message']}\n" for f in failures) or "None.\n",
    **{measure: by_dataset(measure) for measure in everything["measures"]},
}
page = docs / "results.md"
text = re.sub(
    r"<!-- ([^\n]+) -->\n.*?<!-- end -->",
    lambda found: f"<!-- {found[1]} -->\n\n{tables[found[1]]}\n<!-- end -->",
    page.read_text(encoding="utf-8"),
    flags=re.DOTALL,
)
page.write_text(text, encoding="utf-8")
shutil.copyfile(reports / "all-methods/critical-difference-average-precision.svg", docs / "critical-difference.svg")
print(f"Updated {page}; check its prose against the new tables.")
