// A list whose choice changes the game. An arrow key or a letter would choose at once, so there
// the choice waits for Enter, and is dropped on Escape or on leaving the list.

/**
 * @param {HTMLSelectElement} list
 * @param {() => string} present The choice that is in force.
 * @param {(value: string) => void} choose
 * @param {(text: string) => void} tell
 */
export function onChoice(list, present, choose, tell) {
  let isByKey = false;
  let isWaiting = false;

  function drop() {
    if (!isWaiting) return;
    isWaiting = false;
    list.value = present();
    tell("");
  }

  function confirm() {
    isWaiting = false;
    tell("");
    if (list.value !== present()) choose(list.value);
  }

  /** @param {KeyboardEvent} event */
  function noteKey(event) {
    if (event.key === "Enter") return;
    isByKey = true;
    setTimeout(() => {
      isByKey = false;
    });
  }

  list.addEventListener("keypress", noteKey);
  list.addEventListener("keydown", (event) => {
    noteKey(event);
    if (event.key === "Escape") drop();
    if (event.key === "Enter" && isWaiting) {
      event.preventDefault();
      confirm();
    }
  });
  list.addEventListener("blur", drop);
  list.addEventListener("change", () => {
    if (!isByKey) {
      list.blur(); // so that the keys now go to the game, and not to the list
      confirm();
      return;
    }
    isWaiting = list.value !== present();
    tell(isWaiting ? `Change to ${list.value}? Enter does, and Escape does not.` : "");
  });
}
