// The clock of an exploration, and its log. The clock counts only frames that were drawn, so a pause costs no time.

import { fill, labels, minutes } from "./dom.js";

const RATE = 30;
const SEND_SECONDS = 0.5;
const LONGEST_FRAME = 1; // Seconds. A longer one is a stall, and counts as this.
const LONGEST_GUESS = 600; // Seconds of poses that are kept once the time is up.
const MOST_BACKLOG = 240; // Messages. Beyond it the clock waits for the server.

/** Between two poses of [x, y, z, qx, qy, qz, qw]. */
function between(before, after, share) {
  const sameSign = before.slice(3).reduce((sum, value, place) => sum + value * after[3 + place], 0) >= 0;
  const mixed = before.map(
    (value, place) => (place < 3 || sameSign ? value : -value) * (1 - share) + after[place] * share,
  );
  const length = Math.hypot(...mixed.slice(3));
  return mixed.map((value, place) => Number(place < 3 ? value.toFixed(3) : (value / length).toFixed(5)));
}

export class Recorder {
  #poses = [];
  #events = [];
  #lastFrame = null;
  #pose = null;
  #listening = new AbortController();

  constructor(step, session) {
    Object.assign(this, { step, session, elapsed: step.elapsed, sent: step.elapsed });
    this.sample = step.pose ? step.pose[0] + 1 : 0;
    addEventListener("pagehide", () => this.send(), { signal: this.signal });
  }

  /** Aborts when the exploration is over. */
  get signal() {
    return this.#listening.signal;
  }

  get timeIsUp() {
    return this.elapsed >= this.step.seconds;
  }

  get timeLeft() {
    return fill(labels.time_left, { time: minutes(Math.ceil(Math.max(0, this.step.seconds - this.elapsed))) });
  }

  /** The seconds that count since the frame before, given this frame's time in milliseconds. */
  secondsTo(now) {
    const seconds = Math.min(LONGEST_FRAME, (now - (this.#lastFrame ?? now)) / 1000);
    this.#lastFrame = now;
    return this.session.backlog > MOST_BACKLOG || this.elapsed > this.step.seconds + LONGEST_GUESS ? 0 : seconds;
  }

  /** Screens draw at any rate, so poses are interpolated onto an even grid between each two frames. */
  advance(seconds, pose = null) {
    this.elapsed += seconds;
    for (; pose && this.sample <= this.elapsed * RATE; this.sample++) {
      const share = seconds ? Math.max(0, 1 - (this.elapsed - this.sample / RATE) / seconds) : 1;
      this.#poses.push([this.sample, ...between(this.#pose ?? pose, pose, share), Number(seconds.toFixed(4))]);
    }
    this.#pose = pose;
    if (this.elapsed - this.sent >= SEND_SECONDS) this.send();
  }

  note(event, house = null) {
    this.#events.push(this.session.event(event, Number(this.elapsed.toFixed(3)), house));
    if (event === "start") this.#lastFrame = null;
    if (event !== "hover" && event !== "leave") this.send();
  }

  send() {
    const log = {
      step: this.step.number,
      seconds: this.elapsed,
      poses: this.#poses.splice(0),
      events: this.#events.splice(0),
    };
    this.session.send("log", log);
    this.sent = this.elapsed;
  }

  /** The last pose of all is the one that the guess of north was made in. */
  finish() {
    this.advance(1 / RATE, this.#pose);
    this.send();
    this.#listening.abort();
  }
}
