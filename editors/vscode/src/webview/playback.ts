// The playback position of the solution, and its controls.

import { getElement, prefersReducedMotion, setEnabled } from "./dom";
import type { KeyBindings } from "./mode";

const MOVES_PER_SECOND = 4;
/** The maximum duration of playback. A long route plays faster to meet it. */
const MAX_PLAYBACK_SECONDS = 12;

export class Playback {
  readonly keyBindings: KeyBindings = {
    " ": () => this.togglePlayback(),
    ",": () => this.stepBy(-1),
    ".": () => this.stepBy(1),
    Home: () => this.seekTo(0),
    End: () => this.seekTo(Infinity),
  };
  /** The number of moves made. It is fractional during an animation. */
  private time = 0;
  private moveCount = 0;
  private animationFrameId: number | undefined;
  private readonly slider = getElement<HTMLInputElement>("#scrub");

  constructor(private readonly onTimeChange: (time: number) => void) {
    getElement("#first").onclick = () => this.seekTo(0);
    getElement("#back").onclick = () => this.stepBy(-1);
    getElement("#play").onclick = () => this.togglePlayback();
    getElement("#forward").onclick = () => this.stepBy(1);
    this.slider.oninput = () => this.seekTo(this.slider.valueAsNumber);
  }

  setMoveCount(moveCount: number): void {
    this.moveCount = moveCount;
    this.slider.max = String(moveCount);
    for (const id of ["first", "back", "play", "forward", "scrub"]) setEnabled(`#${id}`, moveCount > 0);
    this.seekTo(0);
  }

  seekTo(time: number): void {
    if (this.animationFrameId !== undefined) cancelAnimationFrame(this.animationFrameId);
    this.animationFrameId = undefined;
    this.setTime(Math.min(Math.max(time, 0), this.moveCount));
  }

  stepBy(moveDelta: number): void {
    this.seekTo(Math.round(this.time) + moveDelta);
  }

  togglePlayback(): void {
    if (this.animationFrameId === undefined) this.startPlayback();
    else this.stepBy(0);
  }

  startPlayback(): void {
    this.seekTo(this.time < this.moveCount ? this.time : 0);
    const startTime = this.time;
    const startTimestampMs = performance.now();
    const movesPerSecond = Math.max(MOVES_PER_SECOND, this.moveCount / MAX_PLAYBACK_SECONDS);
    const advanceFrame = (): void => {
      const time = startTime + ((performance.now() - startTimestampMs) / 1000) * movesPerSecond;
      if (time >= this.moveCount) return this.seekTo(this.moveCount);
      this.animationFrameId = requestAnimationFrame(advanceFrame);
      this.setTime(prefersReducedMotion() ? Math.floor(time) : time);
    };
    advanceFrame();
  }

  private setTime(time: number): void {
    this.time = time;
    const playButton = getElement("#play");
    const isPlaying = this.animationFrameId !== undefined;
    playButton.classList.toggle("running", isPlaying);
    playButton.title = playButton.ariaLabel = isPlaying ? "Pause (Space)" : "Play the solution (Space)";
    this.slider.valueAsNumber = Math.round(time);
    this.slider.ariaValueText = getElement("#move").textContent =
      this.moveCount > 0 ? `Move ${Math.round(time)} of ${this.moveCount}` : "";
    this.onTimeChange(time);
  }
}
