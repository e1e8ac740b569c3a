// The stretch of time that the timeline shows.

const NARROWEST_NS = 10;

export class Viewport {
  /** @param {number} firstNs @param {number} lastNs */
  constructor(firstNs, lastNs) {
    // The margin keeps a tick at either end whole.
    const marginNs = (lastNs - firstNs) / 100;
    this.firstNs = firstNs - marginNs;
    this.wholeNs = lastNs - firstNs + 2 * marginNs;
    this.startNs = this.firstNs;
    this.lengthNs = this.wholeNs;
  }

  /** @param {number} ns @returns {number} from 0 to 1, if it is in view */
  shareOf(ns) {
    return (ns - this.startNs) / this.lengthNs;
  }

  /** @param {number} share */
  timeAt(share) {
    return this.startNs + share * this.lengthNs;
  }

  /** @param {number} share of the view */
  pan(share) {
    const latestNs = this.firstNs + this.wholeNs - this.lengthNs;
    this.startNs = Math.max(this.firstNs, Math.min(latestNs, this.timeAt(share)));
  }

  /** @param {number} factor above 1 goes in @param {number} fixed the share that stays in place */
  zoom(factor, fixed) {
    const fixedNs = this.timeAt(fixed);
    const leastNs = Math.max(NARROWEST_NS, Math.abs(fixedNs) / 1e12);
    this.lengthNs = Math.min(this.wholeNs, Math.max(leastNs, this.lengthNs / factor));
    this.startNs = fixedNs;
    this.pan(-fixed);
  }

  /** @param {number} ns */
  reveal(ns) {
    const share = this.shareOf(ns);
    if (share < 0 || share > 1) this.pan(share - 0.5);
  }
}
