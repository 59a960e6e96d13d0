"""Casting gaze rays on a glTF or OBJ scene."""

from pathlib import Path

import numpy as np

from enactive.city.gaze.samples import LOST, OTHER, SKY, Hits, house_number
from enactive.city.gaze.setup import Axes

SUFFIXES, MOST_BYTES = (".glb", ".gltf", ".obj"), 2 << 30


class Scene:
    """A mesh belongs to the outermost of its nodes that is named as a house. A ray stops at the first surface."""

    def __init__(self, path: Path, axes: Axes) -> None:
        try:
            import trimesh
            from trimesh.ray.ray_pyembree import RayMeshIntersector
        except ImportError:
            raise ValueError("casting rays needs trimesh and embreex; install enactive with its `gaze` extra") from None
        if not path.is_file() or path.suffix.lower() not in SUFFIXES or path.stat().st_size > MOST_BYTES:
            raise ValueError(f"{path} is no scene: it must be a {', '.join(SUFFIXES)} file of at most 2 GB")
        try:
            loaded = trimesh.load_scene(path, process=False, skip_materials=True, split_objects=True, split_groups=True)
        except Exception as error:  # Its readers raise whatever a damaged file makes them stumble over.
            raise ValueError(f"{path} is not a readable scene ({type(error).__name__}: {error})") from None
        parts, names, parents = [], [], loaded.graph.transforms.parents
        for node in loaded.graph.nodes_geometry:
            placing, geometry = loaded.graph[node]
            if isinstance(mesh := loaded.geometry[geometry], trimesh.Trimesh) and len(mesh.faces):
                parts.append(axes.to_compass(trimesh.transform_points(mesh.vertices, placing))[mesh.faces])
                lineage = [node]
                while lineage[-1] in parents:
                    lineage.append(parents[lineage[-1]])
                names.append(next((str(each) for each in lineage[::-1] if house_number(str(each)) is not None), ""))
        self.houses = sorted(set(names) - {""})
        if not self.houses:
            raise ValueError(f"{path} has no mesh that is named as a house, such as house_12 or 012")
        places = {name: place for place, name in enumerate(self.houses)}
        self.owners = np.repeat([places.get(name, OTHER) for name in names], [len(part) for part in parts])
        corners = np.concatenate(parts).reshape(-1, 3)
        self.caster = RayMeshIntersector(
            trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3), process=False)
        )

    def cast(self, origins: np.ndarray, rays: np.ndarray) -> Hits:
        """From [T, 3] origins along [T, 3] unit rays, which are NaN where the gaze was lost."""
        lost = np.isnan(rays[:, 0])
        met, distances, valid = np.where(lost, LOST, SKY), np.full(len(rays), np.nan), np.flatnonzero(~lost)
        if len(valid):
            faces, which, points = self.caster.intersects_id(
                origins[valid], rays[valid], multiple_hits=False, return_locations=True
            )
            met[valid[which]] = self.owners[faces]
            distances[valid[which]] = np.linalg.norm(points - origins[valid[which]], axis=1)
        return Hits(met, distances, self.houses)
