"""Users' own code, named as `module:thing`. A stored run holds such names, and never the code.

A module is taken from wherever Python finds it. One in the working folder is taken only if this user has trained with
that very file, so that opening a folder from elsewhere runs nothing that came with it.
"""

import hashlib
import importlib
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

from platformdirs import user_state_path

MODULE = r"[^\W\d]\w*(\.[^\W\d]\w*)*"


def name_of(thing: Any) -> Any:
    """The name of a class or a function, by which it can be found again. Anything else is returned as it is."""
    if not callable(thing):
        return thing
    if "<" in (inner := getattr(thing, "__qualname__", "<")):
        raise ValueError("it must be a class or a function that is defined at the top level of a module")
    return f"{thing.__module__}:{inner}"


def allow(names: Iterable[str]) -> None:
    """Note that the user has asked for these, in case any is in the working folder."""
    for name in names:
        if ":" in name and (path := _local(name.partition(":")[0])):
            _permit(path).parent.mkdir(parents=True, exist_ok=True)
            _permit(path).touch()


def module_of(name: str) -> ModuleType:
    module = name.partition(":")[0]
    parts = module.split(".")
    if not re.fullmatch(MODULE, module):
        raise ValueError(f"{name!r} must begin with a module's name, as in my_file:Thing, with no folder and no .py")
    if parts[0] in sys.stdlib_module_names or "__main__" in parts[1:]:
        raise ValueError(f"{name!r} names a part of Python itself, or a program; give your file another name")
    local = _local(module)
    if local and _permit(local).exists() and str(local.parent) not in sys.path:
        sys.path.append(str(local.parent))
    try:
        return importlib.import_module(module)
    except ImportError as error:
        advice = "install it, or run this in the folder that holds it"
        if local and error.name == parts[0]:
            advice = f"you have not trained with {local}. If you trust it, run this again with PYTHONPATH=."
        raise ValueError(f"{name} cannot be loaded ({error}); {advice}") from None


def load(name: str) -> Any:
    if ":" not in name:
        raise ValueError(f"{name!r} must name a module and a thing in it, as in my_file:{name}")
    found = module = module_of(name)
    for part in name.partition(":")[2].split("."):
        if not hasattr(found, part) or isinstance(found := getattr(found, part), ModuleType):
            raise ValueError(f"the module {module.__name__} has no {name.partition(':')[2]!r}")
    return found


def _local(module: str) -> Path | None:
    top = Path.cwd() / module.partition(".")[0]
    return next((path for path in (Path(f"{top}.py"), top) if top.name.isidentifier() and path.exists()), None)


def _permit(path: Path) -> Path:
    return user_state_path("enactive") / "allowed" / hashlib.sha256(bytes(path)).hexdigest()
