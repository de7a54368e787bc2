"""Copies the licence texts of the conda packages that a bundle draws on, and lists them in a README."""

import argparse
import json
import shutil
import sys
from pathlib import Path
from typing import Any

Record = dict[str, Any]

# Packages whose texts are in another one of the same recipe.
TEXTS_ELSEWHERE = {"libfreetype6": "freetype"}

# Of code that ITK and Qt embed, whose packages do not count these among their licences.
EMBEDDED_IN_ENVIRONMENT = [
    "include/ITK-*/vxl_copyright.h",
    "share/doc/ITK-*/itksys/Copyright.txt",
    "lib/qt6/sbom/qtbase-*.spdx",
    "lib/qt6/sbom/qtimageformats-*.spdx",
    "lib/qt6/sbom/qtsvg-*.spdx",
]

HEADING = """\
# Licences

Each folder holds the texts of one conda-forge package. Its recipe names the source code and has the patches.
`embedded` has the notices of code inside ITK and Qt.
The libraries differ from conda-forge's only in their built-in paths and in lacking symbol tables.
`../share/doc/raysum/NOTICES.md` says what follows for the archive as a whole.

| package | version | licence, as the package states it | recipe | files |
| --- | --- | --- | --- | --- |
"""


def read_records(environment: Path) -> dict[str, Record]:
    records = (json.loads(file.read_bytes()) for file in environment.glob("conda-meta/*.json"))
    return {record["name"]: record for record in records}


def files_by_package(environment: Path, records: dict[str, Record], files: list[Path]) -> dict[str, list[str]]:
    owners = {file: name for name, record in records.items() for file in record["files"]}
    shipped: dict[str, list[str]] = {}
    for file in files:
        owner = owners.get(str(file.resolve().relative_to(environment.resolve())))
        if owner is None:
            sys.exit(f"{file} belongs to no conda package, so its licence is unknown")
        shipped.setdefault(owner, []).append(file.name)
    return shipped


def unpacked(record: Record) -> Path:
    folder = Path(record["extracted_package_dir"])
    if not (folder / "info").is_dir():
        sys.exit(f"the package cache no longer holds the licence of {record['name']}: install the environment again")
    return folder


def copy_texts(record: Record, destination: Path) -> None:
    folders = [folder for folder in unpacked(record).glob("*/licenses") if folder.is_dir()]
    if not folders:
        sys.exit(f"{record['name']} has no licence text: name the package that has it in {__file__}")
    for folder in folders:
        shutil.copytree(folder, destination, dirs_exist_ok=True, copy_function=shutil.copyfile)


def copy_embedded_texts(environment: Path, destination: Path) -> None:
    shutil.copytree(Path(__file__).parent / "licences", destination, dirs_exist_ok=True)
    for pattern in EMBEDDED_IN_ENVIRONMENT:
        files = list(environment.glob(pattern))
        if not files:
            sys.exit(f"the environment has no {pattern}: find that notice, and name it in {__file__}")
        for file in files:
            shutil.copyfile(file, destination / f"{file.parent.name}-{file.name}")


def recipe_of(record: Record) -> str:
    about = json.loads((unpacked(record) / "info/about.json").read_bytes())
    origin = about.get("extra") or {}
    if origin.get("remote_url") and origin.get("sha"):
        return f"{origin['remote_url'].removesuffix('.git')}/tree/{origin['sha']}"
    return f"info/recipe in {record['fn']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", type=Path)
    parser.add_argument("destination", type=Path)
    parser.add_argument("--files", type=Path, nargs="+", required=True, help="the environment's files that are shipped")
    parser.add_argument("--packages", nargs="+", default=[], help="packages whose code is compiled into others")
    arguments = parser.parse_args()

    records = read_records(arguments.environment)
    shipped = {name: ["compiled in"] for name in arguments.packages}
    shipped |= files_by_package(arguments.environment, records, arguments.files)
    table = HEADING
    for name, files in sorted(shipped.items()):
        record = records[name]
        copy_texts(records[TEXTS_ELSEWHERE.get(name, name)], arguments.destination / name)
        cells = [name, record["version"], record["license"], recipe_of(record), ", ".join(sorted(files))]
        table += f"| {' | '.join(cells)} |\n"
    (arguments.destination / "README.md").write_text(table, encoding="utf-8")
    copy_embedded_texts(arguments.environment, arguments.destination / "embedded")
    # The LGPL and GCC's exception build on the GPL, whose text their packages leave out. The linker's has it.
    gpl = unpacked(records["ld_impl_linux-64"]) / "info/licenses/COPYING3"
    shutil.copyfile(gpl, arguments.destination / "GPL-3.0.txt")


if __name__ == "__main__":
    main()
