"""Runs cargo-mutants on a seeded random sample of a package's mutants.

Usage: sample_mutants.py PACKAGE SEED COUNT [ARGUMENTS FOR CARGO-MUTANTS]
"""

import random
import re
import subprocess
import sys


def main(package: str, seed: str, count: str, *arguments: str) -> int:
    command = ["cargo", "mutants", "-p", package]
    names = sorted(set(subprocess.check_output([*command, "--list"], text=True).splitlines()))
    sample = random.Random(int(seed)).sample(names, int(count))
    print(f"{len(sample)} of {len(names)} mutants", flush=True)
    filters = [f"--re=^{re.escape(name)}$" for name in sample]
    return subprocess.call([*command, *filters, *arguments])


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))
