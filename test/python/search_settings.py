"""For a longer search in the random tests: a factor on the number of cases, and another seed."""

import os

SCALE = int(os.environ.get("TFGOPT_CASE_SCALE", "1"))
SEED = os.environ.get("TFGOPT_CASE_SEED", "0")
