// Draws the town with WebGL2: for the screen, for each eye of a headset, and for the photos.

import { EYE_HEIGHT, radians } from "./body.js";
import { readScene } from "./scene.js";
import { SHADERS } from "./shaders.js";

export const [NEAR, FAR] = [0.2, 1200];
const LATITUDE = radians(52);
const HALF_DAY = radians(75); // The sun's path from the start to the middle of a visit: five hours, at the equinox.
const SHADOW_PIXELS = 4096;
const SHADOW_FRAMES = 60; // Between two drawings of the shadows.
const PHOTO = { width: 800, height: 600, bottom: -0.25, top: 0.95 }; // The lens is shifted up, so walls stay upright.
const SIGN = { width: 1024, height: 256, line: 62 };

/** A projection, from the slopes of the lowest and highest rays. */
export function lens(aspect, bottom, top) {
  const [scale, depth] = [2 / (top - bottom), NEAR - FAR];
  const columns = [
    [scale / aspect, 0, 0, 0],
    [0, scale, 0, 0],
    [0, (top + bottom) / (top - bottom), (FAR + NEAR) / depth, -1],
    [0, 0, (2 * FAR * NEAR) / depth, 0],
  ];
  return new DOMMatrix(columns.flat());
}

function compile(gl, sources) {
  const program = gl.createProgram();
  sources.forEach((source, place) => {
    const shader = gl.createShader([gl.VERTEX_SHADER, gl.FRAGMENT_SHADER][place]);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  throw new Error(
    gl.getProgramInfoLog(program) + gl.getAttachedShaders(program).map((each) => gl.getShaderInfoLog(each)),
  );
}

function upload(gl, { attributes, indices, ...rest }) {
  const arrays = gl.createVertexArray();
  gl.bindVertexArray(arrays);
  attributes.forEach(([values, width], location) => {
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, values, gl.STATIC_DRAW);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, width, values instanceof Uint8Array ? gl.UNSIGNED_BYTE : gl.FLOAT, true, 0, 0);
  });
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
  return { arrays, count: indices.length, ...rest };
}

/** The meshes that may show between the left and right edges of a view, nearest first. */
function inView(meshes, toScreen, eye) {
  const m = toScreen.toFloat64Array();
  const edges = [1, -1].map((sign) => [0, 4, 8, 12].map((column) => m[column + 3] + sign * m[column]));
  const away = ({ centre: [x, , z], isGround }) => (isGround ? Infinity : (x - eye[0]) ** 2 + (z - eye[2]) ** 2);
  return meshes
    .filter(({ centre: [x, y, z], radius }) =>
      edges.every(([a, b, c, d]) => a * x + b * y + c * z + d > -radius * Math.hypot(a, b, c)),
    )
    .sort((one, other) => away(one) - away(other));
}

function painted(words) {
  const pen = new OffscreenCanvas(SIGN.width, SIGN.height).getContext("2d");
  pen.fillStyle = "#1f2933";
  pen.fillRect(0, 0, SIGN.width, SIGN.height);
  Object.assign(pen, { fillStyle: "white", font: "46px sans-serif", textAlign: "center", textBaseline: "middle" });
  const lines = [""];
  for (const word of words.split(" ")) {
    if (pen.measureText(`${lines.at(-1)} ${word}`).width > 0.9 * SIGN.width) lines.push("");
    lines.push(`${lines.pop()} ${word}`);
  }
  const middle = (lines.length - 1) / 2;
  lines.forEach((line, row) =>
    pen.fillText(line, SIGN.width / 2, SIGN.height / 2 + SIGN.line * (row - middle), SIGN.width),
  );
  return pen.canvas;
}

export class Renderer {
  canvas = document.createElement("canvas");
  #light = { sun: [0, 1, 0], sunshine: 0, toSun: new DOMMatrix() };
  #frames = 0;
  #locations = new Map();
  #words = null;

  constructor(glb, forHeadset = false) {
    const gl = this.canvas.getContext("webgl2", {
      alpha: false,
      xrCompatible: forHeadset,
      powerPreference: "high-performance",
    });
    if (!gl) throw new Error("This browser has no WebGL2.");
    this.gl = gl;
    this.programs = Object.fromEntries(Object.entries(SHADERS).map(([name, sources]) => [name, compile(gl, sources)]));
    this.meshes = readScene(glb).map((mesh) => upload(gl, mesh));
    this.standing = this.meshes.filter((mesh) => !mesh.isGround);
    this.reach = Math.max(...this.standing.map(({ centre, radius }) => Math.hypot(...centre) + radius));

    const shadows = this.#texture(0);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT16, SHADOW_PIXELS, SHADOW_PIXELS);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.bindFramebuffer(gl.FRAMEBUFFER, (this.shadowBuffer = gl.createFramebuffer()));
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, shadows, 0);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
  }

  #texture(unit) {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    return texture;
  }

  #use(program, uniforms) {
    const { gl } = this;
    gl.useProgram(this.programs[program]);
    for (const [name, value] of Object.entries(uniforms)) {
      const key = `${program}.${name}`;
      if (!this.#locations.has(key)) this.#locations.set(key, gl.getUniformLocation(this.programs[program], name));
      const location = this.#locations.get(key);
      if (value instanceof DOMMatrix) gl.uniformMatrix4fv(location, false, value.toFloat32Array());
      else if (Array.isArray(value)) gl.uniform3fv(location, value);
      else if (typeof value === "number") gl.uniform1f(location, value);
      else gl.uniform1i(location, value.unit);
    }
  }

  #begin({ framebuffer, viewport: { x, y, width, height } }) {
    const { gl } = this;
    if (gl.isContextLost()) throw new Error("The graphics card was reset.");
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.viewport(x, y, width, height);
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(x, y, width, height);
    gl.clear(gl.DEPTH_BUFFER_BIT);
  }

  #drawMeshes(meshes) {
    for (const { arrays, count } of meshes) {
      this.gl.bindVertexArray(arrays);
      this.gl.drawElements(this.gl.TRIANGLES, count, this.gl.UNSIGNED_INT, 0);
    }
    this.gl.bindVertexArray(null);
  }

  resize(width, height) {
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
  }

  /** From 0, with the sun low in the east, through the south to 1, with it low in the west. */
  setDay(share) {
    const hour = HALF_DAY * (2 * Math.min(share, 1) - 1);
    const sun = [-Math.sin(hour), Math.cos(hour) * Math.cos(LATITUDE), Math.cos(hour) * Math.sin(LATITUDE)];
    Object.assign(this.#light, { sun, sunshine: 1 });
    if (this.#frames++ % SHADOW_FRAMES) return;
    // Seen from a low sun the town is a flat strip, and the picture is spent on that strip alone.
    const half = { wide: this.reach, high: this.reach * sun[1] + 25 };
    const toSun = new DOMMatrix()
      .scale(1 / half.wide, 1 / half.high, -1 / half.wide)
      .rotate(Math.asin(sun[1]) / radians(1), 0, 0)
      .rotate(0, -Math.atan2(sun[0], sun[2]) / radians(1), 0);
    this.#light.toSun = toSun;
    this.#begin({
      framebuffer: this.shadowBuffer,
      viewport: { x: 0, y: 0, width: SHADOW_PIXELS, height: SHADOW_PIXELS },
    });
    this.#use("depth", { toScreen: toSun });
    this.#drawMeshes(this.standing);
  }

  /** `camera` places the eye in the scene. A `sign` floats before the head that it names. */
  draw(camera, projection, target = null, sign = null) {
    const { gl, canvas } = this;
    const [toScreen, eye] = [projection.multiply(camera.inverse()), [camera.m41, camera.m42, camera.m43]];
    this.#begin(target ?? { framebuffer: null, viewport: { x: 0, y: 0, width: canvas.width, height: canvas.height } });
    this.#use("town", { ...this.#light, toScreen, eye });
    this.#drawMeshes(inView(this.meshes, toScreen, eye));
    this.#use("sky", { ...this.#light, fromScreen: toScreen.translate(...eye).inverse() });
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    if (!sign) return;
    if (sign.words !== this.#words) {
      this.#texture(1);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, painted((this.#words = sign.words)));
    }
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.#use("sign", { toScreen: toScreen.multiply(sign.head), words: { unit: 1 } });
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }

  /** A JPEG. Its light always falls over the photographer's left shoulder, whichever way they look. */
  photograph({ view_east, view_north, orientation }) {
    const camera = new DOMMatrix().translate(view_east, EYE_HEIGHT, -view_north).rotate(0, -orientation, 0);
    const { x, y, z } = camera.transformPoint({ x: -0.36, y: 0.48, z: 0.8, w: 0 });
    Object.assign(this.#light, { sun: [x, y, z], sunshine: 0 });
    this.resize(PHOTO.width, PHOTO.height);
    this.draw(camera, lens(PHOTO.width / PHOTO.height, PHOTO.bottom, PHOTO.top));
    return new Promise((resolve) => this.canvas.toBlob(resolve, "image/jpeg", 0.9));
  }

  release() {
    this.gl.getExtension("WEBGL_lose_context").loseContext();
  }
}
