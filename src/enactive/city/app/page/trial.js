// One trial: a pause, the prime if there is one, and the choice. The clock starts only once all is on the screen.

import { fill, html, labels, main, nextFrame, picture, show, sleep } from "./dom.js";
import { dial } from "./drawings.js";

const KEYS = { ArrowUp: "up", ArrowDown: "down" };
const FEEDBACK_SHARE = 0.3; // Of the pause, for which the choice stays marked. Twice as long for "too slow".

function frame(step, question, ...content) {
  const count = `${step.practice ? `${labels.practice} · ` : ""}${fill(labels.progress, step)}`;
  return [html("h2", {}, question), html("div", { class: "stage" }, ...content), html("footer", {}, count)];
}

async function loadPhotos(step, session) {
  const load = async (slot) => [slot, await picture(await session.get(`trial/${step.number}/${slot}`))];
  return Object.fromEntries(await Promise.all(step.photos.map(load)));
}

/** Resolves to when the screen appeared: the start of the frame after the one that drew it. */
async function present(screen, nodes) {
  await nextFrame();
  show(screen, ...nodes);
  return nextFrame();
}

/** Times come from the input events themselves, so a busy page does not lengthen them. */
function choice(step, onset, signal) {
  return new Promise((resolve) => {
    const timeOut = () => resolve({ decision: "timeout" });
    const decide = (decision, input, event) => {
      const seconds = (event.timeStamp - onset) / 1000;
      if (step.limit && seconds > step.limit) timeOut();
      else if (decision && seconds > 0) resolve({ decision, input, reaction_time: Number(seconds.toFixed(4)) });
    };
    addEventListener("keydown", (event) => event.repeat || decide(KEYS[event.key], "key", event), { signal });
    const pointed = (event) => decide(event.target.closest(".choice")?.dataset.side, "pointer", event);
    addEventListener("pointerdown", pointed, { signal });
    if (step.limit) setTimeout(timeOut, Math.ceil(onset + 1000 * step.limit - performance.now()));
  });
}

export async function trial(step, session) {
  const blank = () => show("pause", ...frame(step, "", html("div", { class: "fixation" }, "+")));
  blank();
  const [photos] = await Promise.all([loadPhotos(step, session), sleep(step.pause_seconds)]);
  const choices = Object.values(KEYS).map((side) =>
    html(
      "div",
      { class: "choice", "data-side": side },
      photos[side] ?? dial(step.arrows[side]),
      html("kbd", {}, labels[side]),
    ),
  );
  const question = frame(step, labels[step.task], photos.house, html("div", { class: "choices" }, ...choices));

  const listening = new AbortController();
  let interrupted = false;
  addEventListener("blur", () => (interrupted = true), { signal: listening.signal });
  session.send("log", { step: step.number, events: [session.event("shown")] });
  if (photos.prime) {
    await present("prime", frame(step, labels.prime, photos.prime));
    await sleep(step.prime_seconds);
  }
  const answer = { ...(await choice(step, await present(step.task, question), listening.signal)), interrupted };
  listening.abort();

  // It is sent at once, so that a reload while the choice is marked loses nothing. The server ignores the repeat.
  session.send("answer", { step: step.number, answer: { kind: step.kind, ...answer } });
  if (answer.decision === "timeout")
    show("pause", ...frame(step, "", html("div", { class: "fixation" }, labels.too_slow)));
  else main.querySelector(`[data-side=${answer.decision}]`).classList.add("chosen");
  await sleep(FEEDBACK_SHARE * step.pause_seconds * (answer.decision === "timeout" ? 2 : 1));
  blank();
  for (const photo of Object.values(photos)) URL.revokeObjectURL(photo.src);
  return answer;
}
