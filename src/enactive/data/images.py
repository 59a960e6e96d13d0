"""A folder of images with a sub-folder for each concept, as the rows of a stimulus set."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from enactive.data.activations import MOST_FRAMES
from enactive.data.labels import MOST_LABELS, label_name

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tif", ".tiff")
FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF")  # Pillow would hand some others to another program.
BACKGROUND = (128, 128, 128, 255)


class ImageFolder:
    """A file that is in several sub-folders, byte for byte, is one image with several labels."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise ValueError(f"{folder} is not a folder")
        files = []
        for path in folder.glob("*/**/*"):
            parts = path.relative_to(folder).parts
            if path.suffix.lower() in SUFFIXES and path.is_file() and not any(part[0] == "." for part in parts):
                files.append((path, label_name(parts[0])))
            if len(files) > MOST_FRAMES:
                raise ValueError(
                    f"{folder} holds more than {MOST_FRAMES:,} images, which is the most for a stimulus set"
                )
        self.labels = sorted({label for _, label in files})
        if not 2 <= len(self.labels) <= MOST_LABELS:
            wanted = f"it needs 2 to {MOST_LABELS}, one for each concept, with {', '.join(SUFFIXES)} files"
            raise ValueError(f"{folder} has {len(self.labels)} sub-folders with images; {wanted}")
        self._images: dict[bytes, tuple[Path, set[str]]] = {}
        for path, label in sorted(files):
            self._images.setdefault(hashlib.sha256(path.read_bytes()).digest(), (path, set()))[1].add(label)
        self.files = [path.relative_to(folder).as_posix() for path, _ in self._images.values()]

    def __len__(self) -> int:
        return len(self.files)

    def rows(self, shape: tuple[int, ...], colours: int) -> Iterator[dict[str, Any]]:
        """Each image is cut about its centre to the shape, and repeated to fill a stack. It is its own episode."""
        for number, (path, labels) in enumerate(self._images.values()):
            image = np.atleast_3d(np.asarray(_read(path, (shape[1], shape[0])).convert("RGB" if colours == 3 else "L")))
            shown = {f"labels/{label}": label in labels for label in self.labels}
            yield {"images": np.tile(image, shape[2] // colours), "episode": number, **shown}


def _read(path: Path, size: tuple[int, int]) -> Image.Image:
    try:
        with Image.open(path, formats=FORMATS) as file:
            file.draft(None, (2 * max(size),) * 2)  # A photograph is decoded no larger than it must be.
            image = ImageOps.exif_transpose(file)
            if image.mode in ("I", "F"):
                raise ValueError("its 32-bit values have no fixed white; save it with 8 or 16 bits")
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)) if "16" in image.mode else image
            fitted = ImageOps.fit(image.convert("RGBA"), size, Image.Resampling.LANCZOS)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError(f"{path} is not a readable image ({error})") from None
    return Image.alpha_composite(Image.new("RGBA", size, BACKGROUND), fitted)
