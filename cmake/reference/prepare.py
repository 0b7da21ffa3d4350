"""Usage: prepare.py INCLUDE_FOLDER OUTPUT_FOLDER

Copies the public headers as Doxygen is to see them: without what is internal, with the members that a model inherits
from an internal base, and with the range of each option, which its `list_options` states.
"""

import re
import shutil
import sys
from pathlib import Path

# Members that mean the same wherever they stand, and so have a comment in a header only if there is more to say.
USUAL = {
    r"accepts_unknown_labels =": "It can learn from labels with unknown cells.",
    r"accepts_weights =": "It can learn from weighted rows.",
    r"accepts_sparse =": "As a `binary_learner` it takes sparse features as they are.",
    r"gives_held_out_scores =": "It is a `held_out_multilabel_learner`.",
    r"needs_terms =": "It cannot read text, so `any_learner` puts a `text_encoder` before it.",
    r"using scalar =": "The type of the numbers that it is given as a `binary_learner`.",
    r"string_view tag =": "The name of this type in a model file.",
    r" options\(\)": "The options that it was made with.",
    r" with_seed\(": "A copy that draws its random numbers from `seed`.",
    r" fit\(": "Learns from the training rows, and returns what it has learned.",
    r" predict\(": "The scores and the label set of each row of `x`.",
    r" predict_top\(": "The `k` best labels and the label set of each row of `x`.",
    r" ranks_natively\(": "Whether it finds its best labels without scoring all of them.",
    r"\[measure::": "The value of the measure of this name.",
    r" operator==\(": "Whether the two hold the same.",
    r"^  (explicit )?\w+\(.*_options options": "Throws `invalid_option` for an option outside its range.",
}

DETAIL = r"^namespace detail \{.*?^\}  // namespace detail\n"
NOT_PUBLIC = r"^ (private|protected):\n.*?(?=^\};)"

# Pairs of a pattern and what takes its place.
INTERNALS = [
    (r"^template <[^\n]*>\nclass detail::.*?^\};\n", ""),
    (NOT_PUBLIC, ""),
    (r"^  friend void list_options[^\n]*(\}\n|\{\n.*?^  \}\n)", ""),
    (r"^template <[^\n]*>\n\w+\([^;\n]*\)\s+-> [^;]*;\n", ""),  # a deduction guide
    (r"^template <[^\n]*>\n[^\n]* \w+::\w+\([^\n]*\{\n.*?^\}\n", ""),  # the body of a member
    (r"^(template <[^\n]*>\n)?class \w+;\n", ""),
    (r"^ *template <class = void>\n(?!class)|MULTILABEL_ENGINE |\[\[\w+\]\] |  // NOLINT[^\n]*", ""),
    (r"^ *// NOLINT[^\n]*\n", ""),
    (r"\ball_([xy])\b", r"\1"),
    (r"context& caller\b", "context& run"),
]


def matches(pattern, text):
    return re.finditer(pattern, text, re.M | re.S)


def replaced(pattern, replacement, text):
    return re.sub(pattern, replacement, text, flags=re.M | re.S)


def ranges_in(listing, library):
    """The fields that the body of a `list_options` limits, each with its range in words."""

    def number(text):
        name = re.sub(r"detail::|options\.", "", text.strip())
        constant = re.search(rf"constexpr \w+ {re.escape(name)} = ([^;]+);", library)
        return constant[1].replace("'", ",") if constant else name

    words = {"between": "from {} to {}", "at_least": "{} or more", "above": "above {}"}
    for call in matches(r"\b(list_(?!options)\w+)\(list", listing):
        yield from ranges_in(next(matches(rf"^void {call[1]}\([^\n]*\n(.*?)^\}}", library))[1], library)
    for entry in matches(r'list\("[\w-]+", (?:options\.)?(\w+), (?:detail::)?(\w+)\(([^)]*)\)', listing):
        field, kind, bounds = entry.groups()
        if kind in words:
            form = words[kind] + (", up to {}" if kind == "above" and "," in bounds else "")
            yield field, form.format(*map(number, bounds.split(",")))


def with_ranges(struct, library):
    for field, words in ranges_in(struct, library):
        struct = replaced(rf"(///[^\n]*)(?=\n  [\w:<>]+ {field} = )", rf"\1 Range: {words}.", struct)
    return struct


def with_inherited(model, library):
    """The text of a class, with the public members of its internal bases in place of those."""
    base = re.match(r"(class \w+)\s+: public (?:detail::(\w+)|(model_base))[^{]*(.*)\};", model, re.S)
    if not base:
        return model
    parent = next(matches(rf"^class {base[2] or base[3]} [^\n]*\{{\n.*?^\}};", library))[0]
    public = with_inherited(replaced(NOT_PUBLIC, "", parent), library).partition(" public:\n")[2].removesuffix("};")
    members = [each for each in public.split("\n\n") if " predict(" not in each or " predict(" not in model]
    return f"{base[1]} {base[4]}\n" + "\n\n".join(members) + "};"


def with_usual_comments(text):
    lines = []
    for line in text.split("\n"):
        comment = next((words for pattern, words in USUAL.items() if re.search(pattern, line)), None)
        if comment and re.match(r"  \w", line):
            start = len(lines)
            while re.match(r"  template <|    requires", lines[start - 1]):
                start -= 1
            if "///" not in lines[start - 1]:
                lines.insert(start, f"  /// {comment}")
        lines.append(line)
    return "\n".join(lines)


def marked_up(text, types):
    """Links the names of `types` in the comments, and keeps Doxygen from reading their formulas as markup."""

    def word(found):
        name = found[1]
        if name is None:
            return "\\" + found[0]
        is_type = name in types and not re.search(rf" {name}( = |,$)|[ ,(]\w+&? {name}[,)]", text, re.M)
        return f'<tt>\\ref multilabel::{name} "{name}"</tt>' if is_type else found[0]

    return re.sub(r"///(?!     ).*", lambda comment: re.sub(r"`([^`]*)`|[<>#%@]", word, comment[0]), text)


def as_page(text, name):
    """Makes a page of the header, which its free-standing comments introduce."""
    free_standing = r"^(//[^\n]*\n)+(\n|(?=namespace))"
    opening = "".join(replaced(r"^/+", "///", each[0].strip()) + "\n///\n" for each in matches(free_standing, text))
    page = f"/// \\defgroup {re.sub('[/.]', '_', name)} {name}\n///\n/// \\details\n{opening}/// \\{{\n"
    text = replaced(free_standing, "", text)
    text = text.replace("namespace multilabel {\n", f"namespace multilabel {{\n{page}\n", 1)
    return text.replace("}  // namespace multilabel\n", "/// \\}\n}\n")


def main(source, output):
    headers = {path.relative_to(source).as_posix(): path.read_text("utf-8") for path in sorted(source.rglob("*.hpp"))}
    library = "".join(headers.values())
    public = {}
    for name, text in headers.items():
        if name.startswith("detail/"):
            continue
        text = replaced(DETAIL, "", text)
        text = replaced(r"^struct \w+ \{\n.*?^\};", lambda found: with_ranges(found[0], library), text)
        for pattern, replacement in INTERNALS:
            text = replaced(pattern, replacement, text)
        text = replaced(r"^class \w+\s+: .*?^\};", lambda found: with_inherited(found[0], library), text)
        if re.search(r"^namespace multilabel \{\n+[^}\n]", text, re.M):
            public[name] = with_usual_comments(text.replace("[[nodiscard]] ", ""))

    types = {found[1] for found in matches(r"^(?:class|struct|concept|enum class) (\w+)", "".join(public.values()))}
    shutil.rmtree(output, ignore_errors=True)
    for name, text in public.items():
        path = output / "multilabel" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(marked_up(as_page(text, name), types), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "multilabel", Path(sys.argv[2]))
