// Each program's vertex and fragment shader. Colours are linear until they are written.

const HEAD = `#version 300 es
precision highp float;
`;

const LIGHT = `
uniform vec3 sun;       // Toward the light.
uniform float sunshine; // 1 on foot. 0 in a photo, where neither sky nor shadow may tell of north.
out vec4 pixel;

vec3 sunColour() { return mix(vec3(1.0, 0.66, 0.4), vec3(1.0, 0.95, 0.86), smoothstep(0.1, 0.45, sun.y)); }

vec3 sky(vec3 way) {
  vec3 colour = mix(vec3(0.7, 0.8, 0.9), vec3(0.16, 0.38, 0.8), pow(clamp(way.y, 0.0, 1.0), 0.55));
  return mix(colour, sunColour(), sunshine * 0.55 * pow(max(dot(way, sun), 0.0), 14.0));
}

void finish(vec3 colour) { pixel = vec4(pow(colour, vec3(1.0 / 2.2)), 1.0); }
`;

const PATTERNS = `
float hash(vec2 cell) {
  vec2 folded = fract(cell * vec2(0.3183, 0.3679) + 0.17) * 23.0;
  return fract(folded.x * folded.y * (folded.x + folded.y));
}

float noise(vec2 at) {
  vec2 cell = floor(at), share = smoothstep(0.0, 1.0, fract(at));
  return mix(mix(hash(cell), hash(cell + vec2(1, 0)), share.x), mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), share.x), share.y);
}

// Staggered blocks of uneven tone. Like all detail it fades as it shrinks toward a pixel, which is "blur" metres.
float blocks(vec2 at, vec2 size, float joint, float darkness, float unevenness, float blur) {
  vec2 grid = at / size;
  grid.x += 0.5 * floor(grid.y);
  vec2 edge = (0.5 - abs(fract(grid) - 0.5)) * size;
  float seam = 1.0 - smoothstep(joint - blur, joint + blur, min(edge.x, edge.y));
  float tone = 1.0 + unevenness * (hash(floor(grid)) - 0.5) - darkness * seam;
  return mix(tone, 1.0 - 0.2 * darkness, smoothstep(0.15, 0.6, blur / min(size.x, size.y)));
}

// Stones in no rows at all, since rows on the ground would be a compass.
float cobbles(vec2 at, float size, float darkness, float blur) {
  float fade = smoothstep(0.12, 0.7, blur / size), nearest = 9.0, second = 9.0, tone = 0.0;
  for (int place = 0; place < 4; place++) {
    vec2 cell = floor(at / size) + vec2(place & 1, place >> 1);
    float own = hash(cell), away = distance(at / size, cell + 0.7 * (vec2(own, fract(61.0 * own)) - 0.5));
    second = min(second, max(away, nearest));
    if (away < nearest) { nearest = away; tone = fract(17.0 * own) - 0.5; }
  }
  float seam = 1.0 - smoothstep(0.02, 0.12 + blur / size, second - nearest);
  return mix(1.0 + darkness * (0.7 * tone - seam), 1.0 - 0.2 * darkness, fade);
}

float mottle(vec2 at, float size, float blur) { return (noise(at / size) - 0.5) * (1.0 - smoothstep(0.2, 0.8, blur / size)); }

// The numbers are those of Surface in town/shapes.py.
float pattern(int surface, vec2 at, float blur) {
  if (surface == 0 || surface == 5) return 1.0;
  if (surface == 7 || surface == 8) return cobbles(at, surface == 7 ? 0.26 : 0.7, surface == 7 ? 0.3 : 0.16, blur);
  if (surface == 6 || surface == 9) {
    vec4 grain = surface == 6 ? vec4(0.28, 7.0, 0.22, 0.22) : vec4(0.4, 0.7, 0.6, 0.14); // Two of (strength, size).
    return 1.0 + grain.x * mottle(at, grain.y, blur) + grain.z * mottle(at, grain.w, blur);
  }
  vec4 block = surface == 1 ? vec4(0.5, 0.2, 0.014, 0.3) // Width, height, joint and unevenness.
    : surface == 2 ? vec4(60.0, 0.3, 0.018, 0.12)
    : surface == 3 ? vec4(1.0, 0.5, 0.022, 0.36)
    : surface == 4 ? vec4(0.36, 0.3, 0.02, 0.28)
    : vec4(0.2, 9.0, 0.025, 0.0);
  return blocks(at, block.xy, block.z, surface == 10 ? 0.75 : 0.4, block.w, blur);
}
`;

const town = [
  `${HEAD}
  layout(location = 0) in vec3 corner;
  layout(location = 1) in vec3 cornerNormal;
  layout(location = 2) in vec4 cornerColour;
  layout(location = 3) in float cornerSurface;
  uniform mat4 toScreen;
  out vec3 place;
  out vec2 at; // Metres along and up the face.
  flat out vec3 faceNormal, colour;
  flat out int surface;
  void main() {
    place = corner;
    faceNormal = normalize(cornerNormal);
    colour = cornerColour.rgb;
    surface = int(cornerSurface);
    float slope = length(faceNormal.xz);
    at = slope < 0.05 ? corner.xz : vec2(dot(corner.zx, faceNormal.xz * vec2(1, -1)), corner.y) / slope;
    gl_Position = toScreen * vec4(corner, 1.0);
  }`,
  `${HEAD}${LIGHT}${PATTERNS}
  uniform vec3 eye;
  uniform mat4 toSun;
  uniform highp sampler2DShadow shadows;
  in vec3 place;
  in vec2 at;
  flat in vec3 faceNormal, colour;
  flat in int surface;

  float sunlit(vec3 normal) {
    vec3 seen = (toSun * vec4(place + 0.3 * normal + 0.15 * sun, 1.0)).xyz * 0.5 + 0.5;
    if (any(greaterThan(abs(seen - 0.5), vec3(0.5)))) return 1.0;
    vec3 texel = vec3(0.6, -0.6, 0.0) / float(textureSize(shadows, 0).x);
    return 0.25 * (textureLod(shadows, seen + texel.xxz, 0.0) + textureLod(shadows, seen + texel.xyz, 0.0)
      + textureLod(shadows, seen + texel.yxz, 0.0) + textureLod(shadows, seen + texel.yyz, 0.0));
  }

  void main() {
    vec3 way = normalize(place - eye), normal = gl_FrontFacing ? faceNormal : -faceNormal;
    vec2 pixelSize = fwidth(at);
    vec3 paint = colour * pattern(surface, at, 0.7 * max(pixelSize.x, pixelSize.y));
    float direct = max(dot(normal, sun), 0.0);
    if (sunshine > 0.0 && direct > 0.0) direct *= sunlit(normal);
    vec3 around = mix(vec3(0.44, 0.42, 0.37), vec3(0.6, 0.65, 0.74), 0.5 + 0.5 * normal.y);
    around *= mix(0.8 + 0.2 * smoothstep(0.0, 2.5, place.y), 1.0, abs(normal.y));
    vec3 lit = paint * (around + 0.64 * direct * sunColour());
    if (surface == 5) lit = mix(lit, sky(reflect(way, normal)), 0.16);
    finish(mix(sky(vec3(way.x, 0.0, way.z)), lit, exp(-pow(distance(place, eye) / 520.0, 1.6))));
  }`,
];

const depth = [
  `${HEAD}
  layout(location = 0) in vec3 corner;
  uniform mat4 toScreen;
  void main() { gl_Position = toScreen * vec4(corner, 1.0); }`,
  `${HEAD}void main() {}`,
];

const SQUARE = "vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;";

const sky = [
  `${HEAD}
  uniform mat4 fromScreen; // To a place relative to the eye.
  out vec3 outward;
  void main() {
    ${SQUARE}
    vec4 point = fromScreen * vec4(corner, 0.0, 1.0);
    outward = point.xyz / point.w;
    gl_Position = vec4(corner, 1.0, 1.0);
  }`,
  `${HEAD}${LIGHT}
  in vec3 outward;
  void main() {
    vec3 way = normalize(outward);
    float off = distance(way, sun), disc = 1.0 - smoothstep(0.03, 0.036, off);
    finish(sky(way) + sunshine * (disc + 0.6 * exp(-16.0 * off)) * sunColour() * 1.5);
  }`,
];

const sign = [
  `${HEAD}
  uniform mat4 toScreen;
  out vec2 at;
  void main() {
    ${SQUARE}
    at = 0.5 + vec2(0.5, -0.5) * corner;
    gl_Position = toScreen * vec4(corner * vec2(0.7, 0.175) - vec2(0.0, 0.3), -1.8, 1.0);
  }`,
  `${HEAD}
  uniform sampler2D words;
  in vec2 at;
  out vec4 pixel;
  void main() { pixel = texture(words, at); }`,
];

export const SHADERS = { town, depth, sky, sign };
