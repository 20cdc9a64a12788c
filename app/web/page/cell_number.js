// A cell's number as it is typed. It is played as soon as no further digit could follow, and
// until then the cell has the focus, so that Enter plays it.

export class CellNumber {
  /**
   * @param {(cell: number) => void} focus
   * @param {(cell: number) => void} play
   * @param {(text: string) => void} tell
   */
  constructor(focus, play, tell) {
    this.focus = focus;
    this.play = play;
    this.tell = tell;
    this.typed = 0;
  }

  /**
   * @param {number} digit
   * @param {number} cells
   */
  add(digit, cells) {
    const cell = 10 * this.typed + digit;
    const wasBegun = this.typed > 0;
    this.typed = 0;
    if (cell < 1 || cell > cells) {
      this.tell(`There is no cell ${cell}: they run from 1 to ${cells}.`);
    } else if (10 * cell <= cells) {
      this.typed = cell;
      this.focus(cell);
      this.tell(`Cell ${cell}: press Enter to play it, or type its next digit.`);
    } else {
      if (wasBegun) this.focus(cell);
      this.play(cell);
    }
  }

  drop() {
    if (this.typed) this.tell("");
    this.typed = 0;
  }
}
