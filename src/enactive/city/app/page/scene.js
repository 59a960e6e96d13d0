// Reads the glTF files that `enactive city new` writes, and no others: every mesh is in place, and flat-shaded.

const ARRAYS = { 5121: Uint8Array, 5125: Uint32Array, 5126: Float32Array };
const WIDTHS = { SCALAR: 1, VEC3: 3, VEC4: 4 };

/** No two faces share a corner, so each corner takes its face's normal. */
function flatNormals(places, indices) {
  const normals = new Float32Array(places.length);
  for (let first = 0; first < indices.length; first += 3) {
    const [a, b, c] = [3 * indices[first], 3 * indices[first + 1], 3 * indices[first + 2]];
    for (let axis = 0; axis < 3; axis++) {
      const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
      const area =
        (places[b + u] - places[a + u]) * (places[c + v] - places[a + v]) -
        (places[b + v] - places[a + v]) * (places[c + u] - places[a + u]);
      for (const corner of [a, b, c]) normals[corner + axis] += area;
    }
  }
  return normals;
}

/** Each mesh's arrays, in the order of the shaders' attributes, and a ball that holds it. */
export function readScene(buffer) {
  const jsonBytes = new DataView(buffer).getUint32(12, true);
  const gltf = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 20, jsonBytes)));
  const array = (number) => {
    const { bufferView, byteOffset = 0, componentType, count, type } = gltf.accessors[number];
    const start = 28 + jsonBytes + (gltf.bufferViews[bufferView].byteOffset ?? 0) + byteOffset;
    return new ARRAYS[componentType](buffer, start, count * WIDTHS[type]);
  };
  return gltf.meshes.map(({ name, primitives: [{ attributes, indices }] }) => {
    const { min, max } = gltf.accessors[attributes.POSITION];
    const places = array(attributes.POSITION);
    return {
      isGround: name === "ground",
      indices: array(indices),
      attributes: [
        [places, 3],
        [flatNormals(places, array(indices)), 3],
        [array(attributes.COLOR_0), 4],
        [array(attributes._SURFACE), 1],
      ],
      centre: min.map((low, axis) => (low + max[axis]) / 2),
      radius: Math.hypot(...min.map((low, axis) => (max[axis] - low) / 2)),
    };
  });
}
