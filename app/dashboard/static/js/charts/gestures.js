// Reading and zooming a chart by mouse, touch and keyboard.

const AWAY = { left: -10, top: -10 };

export function gestures(element, plot, zoom, signal) {
  const on = (type, listener) =>
    element.addEventListener(type, listener, { signal, passive: false });
  const leftOf = ({ clientX }) => clientX - plot.over.getBoundingClientRect().left;
  const point = (left) => plot.setCursor({ left, top: 1 });

  on("keydown", (event) => {
    const action = keyAction(event, plot, zoom, point);
    if (!action) return;
    event.preventDefault();
    action();
  });
  on("blur", () => plot.setCursor(AWAY));
  const readByTouch = ({ touches }) => touches.length === 1 && point(leftOf(touches[0]));
  on("touchstart", readByTouch);
  on("touchmove", readByTouch);
  if (!zoom) return;

  plot.hooks.setSelect = [() => zoomToSelection(plot, zoom)];
  on("dblclick", () => zoom.showAll());
  on("wheel", (event) => {
    if (!event.ctrlKey) return; // a pinch on a touchpad arrives with it too
    event.preventDefault();
    const factor = Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 100);
    zoom.magnify(factor, plot.posToVal(leftOf(event), "x"));
  });

  // Each of two fingers holds on to the x that it came down on.
  let held = [];
  on("touchstart", ({ touches }) => {
    held = [...touches].map((touch) => plot.posToVal(leftOf(touch), "x"));
  });
  on("touchmove", (event) => {
    if (event.touches.length !== 2) return;
    if (event.cancelable) event.preventDefault();
    const [a, b] = [...event.touches].map((touch) => leftOf(touch) / plot.over.clientWidth);
    const width = (held[1] - held[0]) / (b - a);
    plot.setCursor(AWAY);
    if (width > 0 && width < Infinity) zoom.show(held[0] - a * width, held[0] + (1 - a) * width);
  });
}

function zoomToSelection(plot, zoom) {
  const { left, width } = plot.select;
  if (width > 0) zoom.show(plot.posToVal(left, "x"), plot.posToVal(left + width, "x"));
  plot.setSelect({ width: 0, height: 0 }, false);
}

function keyAction({ key, shiftKey, ctrlKey, metaKey, altKey }, plot, zoom, point) {
  if (ctrlKey || metaKey || altKey) return null;
  const [first, last] = plot.series[0].idxs;
  const at = plot.cursor.idx;
  const read = (index) => () => {
    point(plot.valToPos(plot.data[0][Math.min(Math.max(index, first), last)], "x"));
  };
  const reading = {
    ArrowLeft: read(at == null ? last : neighbour(plot.data[0], at, -1)),
    ArrowRight: read(at == null ? first : neighbour(plot.data[0], at, 1)),
    Home: read(first),
    End: read(last),
    Escape: () => plot.setCursor(AWAY),
  };
  const zooming = zoom && {
    "+": () => zoom.magnify(2, plot.data[0][at]),
    "=": () => zoom.magnify(2, plot.data[0][at]),
    "-": () => zoom.magnify(0.5, plot.data[0][at]),
    0: () => zoom.showAll(),
    ...(shiftKey && { ArrowLeft: () => zoom.pan(-0.25), ArrowRight: () => zoom.pan(0.25) }),
  };
  return zooming?.[key] ?? reading[key];
}

// The cursor cannot tell apart points with the same x.
function neighbour(x, index, direction) {
  let next = index;
  while (x[next] === x[index]) next += direction;
  return next;
}
