"""Only parse a tab-separated file: the floor for any reader that uses pyarrow."""

import sys

from pyarrow import csv

print(csv.read_csv(sys.argv[1], csv.ReadOptions(block_size=16 << 20), csv.ParseOptions(delimiter="\t")).shape)
