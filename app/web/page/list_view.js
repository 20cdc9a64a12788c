// Updates a list on the page without laying out again the items that stay.

/** @type {WeakMap<object, Element>} */
const elements = new WeakMap();

/**
 * Items that stay must be the same objects as before, and in the same order.
 * @template {object} Item
 * @param {Element} list
 * @param {Item[]} items
 * @param {(item: Item) => Element} makeElement
 */
export function showItems(list, items, makeElement) {
  const wanted = items.map((item) => {
    const element = elements.get(item) ?? makeElement(item);
    elements.set(item, element);
    return element;
  });
  const staying = new Set(wanted);
  for (const element of [...list.children]) {
    if (!staying.has(element)) element.remove();
  }
  let next = list.firstElementChild;
  for (const element of wanted) {
    if (element === next) next = next.nextElementSibling;
    else list.insertBefore(element, next);
  }
}
