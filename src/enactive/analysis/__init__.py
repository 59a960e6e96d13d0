"""Arrays in, tidy tables out. docs/analyses.md defines each analysis.

Shapes: T frames, D units. No result is NaN: where a quantity has no value, its cell holds a stated neutral one and the
row's `status` gives the reason in place of "ok".
"""

OK = "ok"
CONSTANT_CODE = "the code is constant"
