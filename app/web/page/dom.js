// Making and finding elements. Text only ever goes in as text.

export const $ = (id) => document.getElementById(id);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function offer(select, names, chosen) {
  select.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
}

// Leaves the element alone if it says that already, so that screen readers do not repeat it.
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// Each of a group's buttons shows the element that it names, and hides the others'.
export function switcher(group) {
  const buttons = all("button", group);
  for (const button of buttons) {
    button.onclick = () => {
      for (const each of buttons) {
        each.setAttribute("aria-pressed", each === button);
        $(each.dataset.view).hidden = each !== button;
      }
    };
  }
}
