// SPDX-License-Identifier: LGPL-2.1-or-later
// Portraits and thumbnails, cut from the video by a second, unseen player.
"use strict";

class Stills {
  #video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  #queue;
  #wanted = new WeakMap();
  // Each still costs a seek, so only those that come into sight are drawn.
  #observer = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      this.#observer.unobserve(target);
      this.#queue = this.#queue.then(() => this.#draw(target));
    }
  });

  constructor(source) {
    this.#queue = new Promise((resolve) => { this.#video.onloadedmetadata = resolve; });
    this.#video.preload = "metadata";
    this.#video.src = source;
  }

  /** A canvas that will show `view`, and `room` times its size around it. */
  of(view, width, height, room) {
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    this.#wanted.set(canvas, { view, room });
    this.#observer.observe(canvas);
    return canvas;
  }

  async #draw(canvas) {
    if (!canvas.isConnected)
      return;
    const { view: { time, box }, room } = this.#wanted.get(canvas);
    await new Promise((resolve) => {
      this.#video.onseeked = resolve;
      this.#video.currentTime = time;
    });
    // A server that answers no range requests leaves the player at another frame.
    if (Math.abs(this.#video.currentTime - time) > 0.1)
      return;
    const { videoWidth, videoHeight } = this.#video;
    const side = room * Math.max(box.width * videoWidth, box.height * videoHeight);
    const scale = Math.max(canvas.height / Math.min(side, videoHeight), canvas.width / videoWidth);
    const [width, height] = [videoWidth * scale, videoHeight * scale];
    const offset = (centre, whole, part) => Math.min(0, Math.max(part - whole, part / 2 - centre * whole));
    canvas.getContext("2d").drawImage(
      this.#video, offset(box.x + box.width / 2, width, canvas.width),
      offset(box.y + box.height / 2, height, canvas.height), width, height);
    canvas.className = "drawn";
  }
}
