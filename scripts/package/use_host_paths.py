"""Points copies of conda's libraries at the folders of the machine that they run on.

Conda writes its environment's path into libraries, which then look there for fonts, keyboard layouts, compose tables,
drivers and plugins. Slashes pad each new path to the old length, so that nothing moves in the file.
"""

import argparse
import os
from pathlib import Path


def with_host_paths(content: bytes, environment: bytes) -> bytes:
    for folder in (b"/etc", b"/var"):
        content = content.replace(environment + folder, b"/" * len(environment) + folder)
    return content.replace(environment, b"/usr".ljust(len(environment), b"/"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", type=os.fsencode)
    parser.add_argument("binaries", type=Path, nargs="+")
    arguments = parser.parse_args()
    for binary in arguments.binaries:
        content = binary.read_bytes()
        if arguments.environment in content:
            binary.write_bytes(with_host_paths(content, arguments.environment))


if __name__ == "__main__":
    main()
