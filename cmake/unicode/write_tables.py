#!/usr/bin/env python3
"""Writes include/multilabel/detail/base/unicode_tables.hpp to the standard output.

Usage: write_tables.py FOLDER, where FOLDER has UnicodeData.txt and CaseFolding.txt of Unicode 15.0.0, as
/usr/share/unicode does with the package unicode-data of Debian 12. A saved model must find the same tokens for ever,
so no other version is taken.
"""
import pathlib
import sys
import textwrap

VERSION = "15.0.0"
SEPARATOR, LETTER, SIGN, IDEOGRAPH = range(4)
CLASS_OF_CATEGORY = {"L": LETTER, "M": LETTER, "N": LETTER, "P": SIGN, "S": SIGN}
IDEOGRAPHS = [(0x3040, 0x30FF), (0x3400, 0x4DBF), (0x4E00, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x323AF)]
ACCENTS = range(0x300, 0x370)


def records(path):
    lines = (line.partition("#")[0] for line in path.read_text(encoding="utf-8").splitlines())
    return [[field.strip() for field in line.split(";")] for line in lines if line]


def class_runs(characters):
    classes = [SEPARATOR] * 0x110000
    previous = 0
    for code, name, category, *_ in characters:
        code = int(code, 16)
        first = previous if name.endswith("Last>") else code
        classes[first : code + 1] = [CLASS_OF_CATEGORY.get(category[0], SEPARATOR)] * (code + 1 - first)
        previous = code
    for first, last in IDEOGRAPHS:
        classes[first : last + 1] = [IDEOGRAPH] * (last + 1 - first)
    return [code * 4 + kind for code, kind in enumerate(classes) if code == 0 or kind != classes[code - 1]]


def foldings(cases):
    folded = {int(code, 16): int(to, 16) for code, status, to, _ in cases if status in "CS"}
    for code in range(0xFF01, 0xFF5F):
        folded[code] = folded.get(code - 0xFEE0, code - 0xFEE0)
    folded[0x2019] = ord("'")
    return folded


def plain_forms(characters):
    plain = {}
    for fields in characters:
        parts = fields[5].split()
        if parts[:1] in (["<wide>"], ["<narrow>"]):
            plain[int(fields[0], 16)] = int(parts[1], 16)
        elif len(parts) == 2 and parts[0][0] != "<" and int(parts[1], 16) in ACCENTS and fields[2][0] == "L":
            plain[int(fields[0], 16)] = int(parts[0], 16)
    for code in plain:
        while plain[code] in plain:
            plain[code] = plain[plain[code]]
    return plain


def print_table(comment, name, numbers):
    print(f"/// {comment}\ninline constexpr std::array<char32_t, {len(numbers)}> {name}{{")
    print(textwrap.fill(" ".join(f"0x{n:X}," for n in numbers), 120, initial_indent="  ", subsequent_indent="  "))
    print("};\n")


def print_map(comment, name, pairs):
    print_table(comment, name + "_from", sorted(pairs))
    print_table("What each of them becomes.", name + "_to", [pairs[code] for code in sorted(pairs)])


def main(folder):
    if not (folder / "CaseFolding.txt").read_text(encoding="utf-8").startswith(f"# CaseFolding-{VERSION}.txt"):
        sys.exit(f"{folder} does not hold Unicode {VERSION}")
    characters = records(folder / "UnicodeData.txt")
    print("#pragma once\n\n#include <array>\n")
    print(f"/// Written by cmake/unicode/write_tables.py from the Unicode Character Database {VERSION}, which is")
    print("/// copyright Unicode, Inc. (https://www.unicode.org/license.txt). Saved models rely on these tables: keep them.")
    print("namespace multilabel::detail {\n\n// clang-format off")
    print_table("Four times the first character of each run, plus its `character_class`.", "class_runs",
                class_runs(characters))
    print_map("The characters that folding changes.", "folded", foldings(records(folder / "CaseFolding.txt")))
    print_map("The letters with accents, and the characters of full or half width.", "plain", plain_forms(characters))
    print("// clang-format on\n\n}  // namespace multilabel::detail")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(pathlib.Path(sys.argv[1]))
