// Elements are built here alone, and strings become text nodes: no id or message is read as HTML.

/** `el("a.button", {href, onclick}, "text", [children])`. The attributes may be left out. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** Replace an element's children. Lists are flattened, and null and false are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isPresent));
  return element;
}

/** Make a change that rebuilds the focused control, and focus the one that takes its id. */
export function keepingFocus(change) {
  const { id } = document.activeElement;
  change();
  if (id) document.getElementById(id)?.focus({ preventScroll: true });
}

function isPresent(value) {
  return value != null && value !== false;
}
