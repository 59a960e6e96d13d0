"""The encoder, the learners that share it, and the capture of activations."""

import os

# Idle OpenMP threads spin for milliseconds, so one other busy program makes training up to twenty times slower.
# This spin just bridges the gaps between small operations. OpenMP reads it once, when torch is first imported.
if "OMP_WAIT_POLICY" not in os.environ:
    os.environ.setdefault("GOMP_SPINCOUNT", "20000")
