"""A user's module in place of our visual encoder."""

import torch
from torch import Tensor, nn

from enactive.data.code import load
from enactive.learning.config import Encoding
from enactive.learning.encoder import Encoder, contrast, mean_colour, opposed

MOST_UNITS = 4096


class OwnEncoder(Encoder):
    """It is built as `Class(channels, height, width)` and given float images [B, channels, height, width].

    With `units`, a dense layer brings its code to that width.
    """

    heard: Tensor

    def __init__(self, shape: tuple[int, ...], recipe: Encoding, units: int | None = None) -> None:
        super().__init__()
        assert recipe.encoder
        self.scaling, kind = recipe.image_scaling, load(recipe.encoder)
        if not (isinstance(kind, type) and issubclass(kind, nn.Module)):
            raise ValueError(f"the encoder {recipe.encoder} must be a subclass of torch.nn.Module")
        sizes = shape[2], *shape[:2]
        try:
            self.own = kind(*sizes)
            with torch.no_grad():
                code = self.own.eval()(torch.zeros(2, *sizes))
        except (TypeError, RuntimeError) as error:
            use = f"be built as {kind.__name__}{sizes} and take images [batch, channels, height, width]"
            raise ValueError(f"the encoder {recipe.encoder} must {use} ({str(error).splitlines()[0]})") from None
        if not isinstance(code, Tensor) or code.ndim < 2 or len(code) != 2 or not 0 < code[0].numel() <= MOST_UNITS:
            found = f"shape {tuple(code.shape)}" if isinstance(code, Tensor) else f"a {type(code).__name__}"
            wanted = f"a tensor [batch, units], with at most {MOST_UNITS:,} units"
            raise ValueError(f"the encoder {recipe.encoder} gives {found} for two images; it must give {wanted}")
        self.units = units or code[0].numel()
        self.narrow = nn.Sequential(nn.Linear(code[0].numel(), units), nn.SiLU()) if units else nn.Identity()
        self.register_buffer("heard", torch.ones(self.units), persistent=False)

    def forward(self, images: Tensor) -> Tensor:
        if self.own.training != torch.is_grad_enabled():  # Dropout and batch statistics belong to learning alone.
            self.own.train(torch.is_grad_enabled())
        pixels = images.float()
        pixels = pixels if self.scaling == "unit" else pixels - mean_colour(pixels)
        planes = opposed(pixels.permute(0, 3, 1, 2) * contrast(self.scaling), self.scaling)
        return self.narrow(self.own(planes).flatten(1)) * self.heard

    def silence(self, units: list[int]) -> None:
        self.heard[units] = 0

    def layers(self, images: Tensor) -> dict[str, Tensor]:
        return {"visual": self(images)}
