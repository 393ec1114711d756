// Making and updating elements. Text is only ever set as text.

const SVG = "http://www.w3.org/2000/svg";
const handlers = new WeakMap();

/**
 * `h("a.button.quiet", {href, onclick}, "text", child)`. The attributes may be left out.
 * Children that are null or false are skipped, and arrays are flattened.
 */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), classes, rest);
}

/** The same, for SVG. */
export function s(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElementNS(SVG, tag), classes, rest);
}

/**
 * Give `parent` these children, keeping the nodes that it has wherever it can, and with them the
 * focus, the selection and the scroll positions. New nodes may be thrown away, so a handler finds
 * its element through the event, and anything with a state of its own stays outside `parent`.
 * A child with a `data-key` is kept wherever it goes. The others are matched in their order.
 */
export function patch(parent, ...children) {
  const keyOf = (node) => node.getAttribute?.("data-key") ?? null;
  const spare = Map.groupBy(parent.childNodes, keyOf);
  const pairs = nodesOf(children).map((fresh) => [spare.get(keyOf(fresh))?.shift(), fresh]);
  for (const nodes of spare.values()) for (const node of nodes) node.remove();
  let next = parent.firstChild;
  for (const [old, fresh] of pairs) {
    if (old === next) next = next.nextSibling;
    else parent.insertBefore(old ?? fresh, next);
    if (old) morph(old, fresh);
  }
}

/** Until `signal` aborts. It is called once at the start, too. */
export function onResize(element, listener, signal) {
  const observer = new ResizeObserver(([{ contentRect }]) => listener(contentRect));
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
}

/** Whether a key press is meant for a field or a dialog, and not for the page's shortcuts. */
export function isTyping(event) {
  return Boolean(event.target.closest?.("input:not([type=range]), textarea, select, dialog"));
}

/** Whether Ctrl, Alt or Meta is down, which leaves the key to the browser. */
export function isModified(event) {
  return event.ctrlKey || event.metaKey || event.altKey;
}

/** Whether a key press may be taken for a shortcut. */
export function isShortcut(event) {
  return !isTyping(event) && !isModified(event);
}

function fill(element, classes, rest) {
  const hasAttributes = rest[0]?.constructor === Object;
  const listening = {};
  for (const [name, value] of Object.entries(hasAttributes ? rest[0] : {})) {
    if (name.startsWith("on")) element[name] = listening[name] = value;
    // The content security policy forbids the style attribute, but not the object model.
    else if (name === "style") setStyle(element, value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (!isAbsent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  handlers.set(element, listening);
  for (const node of nodesOf(hasAttributes ? rest.slice(1) : rest)) element.append(node);
  return element;
}

function setStyle(element, properties) {
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(name, value);
}

function isAbsent(value) {
  return value == null || value === false;
}

function nodesOf(children) {
  return children
    .flat(Infinity)
    .filter((child) => !isAbsent(child) && child !== "")
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));
}

function morph(old, fresh) {
  if (old.nodeName !== fresh.nodeName) {
    old.replaceWith(fresh);
  } else if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
  } else {
    copyAttributes(old, fresh);
    for (const name in handlers.get(old)) old[name] = null;
    handlers.set(old, handlers.get(fresh));
    Object.assign(old, handlers.get(fresh));
    patch(old, [...fresh.childNodes]);
  }
}

function copyAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    // Whether a <details> is open is the reader's choice.
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else if (name === "style") old.style.cssText = fresh.style.cssText;
    else old.setAttribute(name, value);
  }
}
