// A walker, in the scene's axes: x east, y up, z south. Bearings are degrees clockwise from north.

export const EYE_HEIGHT = 1.7;
const RADIUS = 0.45;
const STRIDE = 0.15; // The longest move between two checks, so that no fence is stepped over.

export const radians = (degrees) => (degrees * Math.PI) / 180;

/** The bearing that a rotation [x, y, z, w] looks along. */
export const bearingOf = ([x, y, z, w]) =>
  (360 + Math.atan2(-2 * (x * z + w * y), 1 - 2 * (x * x + y * y)) / radians(1)) % 360;

/** A rotation, turned further clockwise about the vertical. */
export function turned([x, y, z, w], degrees) {
  const [sin, cos] = [Math.sin(radians(-degrees / 2)), Math.cos(radians(-degrees / 2))];
  return [cos * x + sin * z, cos * y + sin * w, cos * z - sin * x, cos * w - sin * y];
}

export class Body {
  /** It starts at the plan's start, or at the last pose that was stored. */
  constructor({ start: [east, north, bearing], obstacles }, stored) {
    [this.x, this.z, this.bearing] = stored
      ? [stored[1], stored[3], bearingOf(stored.slice(4, 8))]
      : [east, -north, bearing];
    this.obstacles = obstacles.map(([x, y, halfWidth, halfDepth, turn]) => {
      return { x, z: -y, halfWidth, halfDepth, sin: Math.sin(radians(turn)), cos: Math.cos(radians(turn)) };
    });
  }

  /** `right` and `ahead` are from -1 to 1, and together go no further than `metres`. */
  walk(right, ahead, metres) {
    const [sin, cos] = [Math.sin(radians(this.bearing)), Math.cos(radians(this.bearing))];
    const scale = metres / Math.max(1, Math.hypot(right, ahead));
    this.move(scale * (right * cos + ahead * sin), scale * (right * sin - ahead * cos));
  }

  move(x, z) {
    const strides = Math.ceil(Math.hypot(x, z) / STRIDE);
    for (let stride = 0; stride < strides; stride++) {
      this.x += x / strides;
      this.z += z / strides;
      for (const obstacle of this.obstacles) this.#leave(obstacle);
    }
  }

  /** By the nearest side, which makes the walker slide along walls. */
  #leave({ x, z, halfWidth, halfDepth, sin, cos }) {
    const across = (this.x - x) * cos + (this.z - z) * sin;
    const along = (this.x - x) * sin - (this.z - z) * cos;
    const [intoSide, intoFront] = [halfWidth + RADIUS - Math.abs(across), halfDepth + RADIUS - Math.abs(along)];
    if (intoSide <= 0 || intoFront <= 0) return;
    const [right, ahead] = intoSide < intoFront ? [Math.sign(across) * intoSide, 0] : [0, Math.sign(along) * intoFront];
    this.x += right * cos + ahead * sin;
    this.z += right * sin - ahead * cos;
  }
}
