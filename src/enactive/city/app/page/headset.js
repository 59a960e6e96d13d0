// Exploring in a headset, through WebXR. It tells where the head points, and nothing of the eyes.

import { bearingOf, radians, turned } from "./body.js";
import { card, html, labels, show } from "./dom.js";
import { FAR, NEAR } from "./renderer.js";

const DEAD_ZONE = 0.15;
const FLICK = { degrees: 30, from: 0.7, until: 0.3 }; // Turning in jumps upsets fewer stomachs than turning smoothly.

export const hasHeadset = async () => navigator.xr?.isSessionSupported("immersive-vr");

/** [right, ahead] of the stick that walks and of the one that turns. A lone controller walks. */
function sticks(session) {
  const pads = [...session.inputSources].filter((source) => source.gamepad);
  pads.sort((one, other) => (other.handedness === "left") - (one.handedness === "left"));
  return [0, 1].map((place) => {
    const axes = pads[place]?.gamepad.axes ?? [];
    // The standard layout has a touchpad first and a thumbstick second, and a controller may lack either.
    const [right, back] = [(axes[2] || axes[0]) ?? 0, (axes[3] || axes[1]) ?? 0];
    return Math.hypot(right, back) > DEAD_ZONE ? [right, -back] : [0, 0];
  });
}

/** Runs until the exploration is over, and then returns the last pose; or until a pause, and then returns null. */
export async function inHeadset({ step, renderer, body, recorder }) {
  const session = await navigator.xr.requestSession("immersive-vr", { requiredFeatures: ["local-floor"] });
  const layer = new XRWebGLLayer(session, renderer.gl);
  session.updateRenderState({ baseLayer: layer, depthNear: NEAR, depthFar: FAR });
  const floor = await session.requestReferenceSpace("local-floor");
  show("headset", card(html("p", {}, labels.in_headset)));
  // `turn` is the bearing in the town of the room's forward direction, and `before` the head's place in the room.
  let [turn, before, flicked, guessed] = [null, null, false, false];
  session.addEventListener("select", () => (guessed = recorder.timeIsUp));
  floor.addEventListener("reset", () => (turn = null));

  function frame(now, viewer) {
    const { position, orientation } = viewer.transform;
    const rotation = [orientation.x, orientation.y, orientation.z, orientation.w];
    if (turn === null) [turn, before] = [body.bearing - bearingOf(rotation), position];
    const [[right, ahead], [flick]] = sticks(session);
    if (!flicked && Math.abs(flick) > FLICK.from) turn += Math.sign(flick) * FLICK.degrees;
    flicked = Math.abs(flick) > (flicked ? FLICK.until : FLICK.from);
    body.bearing = turn + bearingOf(rotation);

    const [x, z, sin, cos] = [
      position.x - before.x,
      position.z - before.z,
      Math.sin(radians(turn)),
      Math.cos(radians(turn)),
    ];
    body.move(x * cos - z * sin, x * sin + z * cos);
    before = position;
    const seconds = recorder.secondsTo(now);
    if (!recorder.timeIsUp) body.walk(right, ahead, step.speed * seconds);
    const pose = [body.x, position.y, body.z, ...turned(rotation, turn)];
    recorder.advance(seconds, pose);

    renderer.setDay(recorder.elapsed / step.seconds);
    const room = new DOMMatrix()
      .translate(body.x, 0, body.z)
      .rotate(0, -turn, 0)
      .translate(-position.x, 0, -position.z);
    const inTown = (transform) => room.multiply(DOMMatrix.fromFloat32Array(transform.matrix));
    const words = recorder.timeIsUp && step.guess ? labels.north_headset : null;
    for (const view of viewer.views) {
      const target = { framebuffer: layer.framebuffer, viewport: layer.getViewport(view) };
      const sign = words && { words, head: inTown(viewer.transform) };
      renderer.draw(inTown(view.transform), DOMMatrix.fromFloat32Array(view.projectionMatrix), target, sign);
    }
    return pose;
  }

  return new Promise((resolve, reject) => {
    let result = null;
    session.addEventListener("end", () => resolve(result));
    session.requestAnimationFrame(function next(now, state) {
      try {
        const viewer = session.visibilityState === "visible" && state.getViewerPose(floor);
        if (viewer) {
          const pose = frame(now, viewer);
          if (step.guess ? guessed : recorder.timeIsUp) result = pose;
        } else recorder.secondsTo(now); // Time in the headset's own menu does not count.
        if (result) session.end();
        else session.requestAnimationFrame(next);
      } catch (error) {
        reject(error);
        session.end();
      }
    });
  });
}
