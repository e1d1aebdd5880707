// Making and updating elements. Strings only ever become text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} [className] @param {(Node | string)[]} children
 */
export function element(tag, className = "", ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} className @param {string} text @param {string} label @param {(event: MouseEvent) => void} onClick */
export function button(className, text, label, onClick) {
  const node = element("button", className, text);
  node.title = node.ariaLabel = label;
  node.addEventListener("click", onClick);
  return node;
}

/** Writing the same text again would still cost a layout. @param {HTMLElement} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {HTMLElement} node @param {boolean} pressed */
export function setPressed(node, pressed) {
  if (node.ariaPressed !== String(pressed)) node.ariaPressed = String(pressed);
}

/** @type {WeakMap<HTMLElement, string>} */
const shapes = new WeakMap();

/**
 * Fills a node with what `build` gives, unless it was last built for an equal `shape`.
 * @param {HTMLElement} node @param {unknown} shape @param {() => Node[]} build
 */
export function rebuild(node, shape, build) {
  const key = JSON.stringify(shape);
  if (shapes.get(node) === key) return;
  shapes.set(node, key);
  node.replaceChildren(...build());
}

/** Clears a canvas, at the screen's own resolution. @param {HTMLElement} node */
export function beginDrawing(node) {
  const canvas = /** @type {HTMLCanvasElement} */ (node);
  const { clientWidth: width, clientHeight: height } = canvas;
  const [columns, rows] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== columns || canvas.height !== rows) [canvas.width, canvas.height] = [columns, rows];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return { pen, width, height };
}

/**
 * Follows the pointer that `down` pressed until it is let go.
 * @param {HTMLElement} node @param {PointerEvent} down
 * @param {(right: number, downward: number, event: PointerEvent) => void} onMove Given each step, in pixels.
 * @param {() => void} onEnd
 */
export function drag(node, down, onMove, onEnd) {
  let last = down;
  node.setPointerCapture(down.pointerId);
  node.onpointermove = (event) => {
    const [right, downward] = [event.clientX - last.clientX, event.clientY - last.clientY];
    last = event;
    if (right || downward) onMove(right, downward, event);
  };
  node.onpointerup = node.onpointercancel = () => {
    node.onpointermove = node.onpointerup = node.onpointercancel = null;
    onEnd();
  };
}

/** @param {string} name A custom property of the style sheet. */
export function color(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

let toastTimer = 0;

/** A passing message. A failure stays for longer. @param {string} text @param {boolean} [failure] */
export function toast(text, failure = false) {
  const node = byId("toast");
  node.textContent = text;
  node.classList.toggle("failure", failure);
  node.hidden = false;
  node.onclick = () => (node.hidden = true);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (node.hidden = true), failure ? 15000 : 2500);
}
