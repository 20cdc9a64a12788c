// While the server builds something, the page is locked, and shows how long that has taken.

const TICK_MS = 500;

export class Waiting {
  /**
   * @param {HTMLElement} sign It is shown meanwhile.
   * @param {HTMLElement} words Inside the sign.
   * @param {HTMLElement[]} locked
   */
  constructor(sign, words, locked) {
    this.sign = sign;
    this.words = words;
    this.locked = locked;
    this.timer = 0;
    /** @type {Element | null} */
    this.focused = null;
  }

  get isOn() {
    return !this.sign.hidden;
  }

  /** @param {string} what */
  begin(what) {
    if (!this.isOn) this.focused = document.activeElement;
    const began = performance.now();
    const tick = () => {
      const seconds = Math.floor((performance.now() - began) / 1000);
      this.words.textContent = seconds ? `${what}… ${seconds} s` : `${what}…`;
    };
    tick();
    clearInterval(this.timer);
    this.timer = window.setInterval(tick, TICK_MS);
    this.lock(true);
  }

  end() {
    if (!this.isOn) return;
    clearInterval(this.timer);
    this.lock(false);
    if (this.focused instanceof HTMLElement) this.focused.focus();
  }

  /** @param {boolean} on */
  lock(on) {
    this.sign.hidden = !on;
    for (const part of this.locked) part.inert = on;
  }
}
