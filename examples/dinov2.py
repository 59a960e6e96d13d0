"""Set a pretrained DINOv2 beside our networks on the tower's concepts: python examples/dinov2.py FOLDER [PER_LABEL]

It needs `pip install transformers`, and fetches 90 MB from Hugging Face.
"""

import sys
from pathlib import Path

from transformers import AutoImageProcessor, AutoModel

from enactive.workflows.analyze import concepts
from enactive.workflows.extract import extract
from enactive.workflows.stimuli import stimuli
from enactive.workflows.trained import trained

MODEL = "facebook/dinov2-small"
folder, per_label = Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 100
model, processor = AutoModel.from_pretrained(MODEL), AutoImageProcessor.from_pretrained(MODEL)

frames = stimuli(list(trained(folder / "runs").values()), folder / "stimuli.h5", per_label)
both = extract(
    model,
    ["encoder.layer.5", "layernorm"],
    frames,
    folder / "with-dinov2.h5",
    name="dinov2",
    pool="first",  # The class token.
    prepare=lambda seen: processor(list(seen["image"]), do_center_crop=False, size=224, return_tensors="pt"),
)
means = concepts(both, folder / "concepts", sweep=False)["concept_means"]
print(means.pivot(index="network", columns="method", values="accuracy")[["pairs", "prototype"]].round(3))
