"""The encoder, the learners that share it, and the capture of activations."""

import os

# Idle OpenMP threads spin for milliseconds, so one other busy program makes training up to twenty times slower.
# A shorter spin costs about 3% on a quiet machine. OpenMP reads this once, when torch is first imported.
if "OMP_WAIT_POLICY" not in os.environ:
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
